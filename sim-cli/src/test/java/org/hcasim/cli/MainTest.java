package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Set;
import org.hcasim.cli.study.SweepTaskCommand;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Command;

class MainTest {
  static Set<String> commands() {
    return Main.COMMANDS.keySet();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void everyCommandHasHelpWithAnExample(String command) {
    Invocation help = Invocation.of(command, "--help");

    assertThat(help.status()).isZero();
    assertThat(help.out()).containsPattern("(?s)Examples?:.*hcasim " + command);
    for (String line : Main.COMMANDS.get(command).getAnnotation(Command.class).footer()) {
      assertThat(help.out()).as("unbroken, so that it can be pasted").contains(line.formatted());
    }
  }

  @Test
  void helpAndCompletionKnowEveryCommand() {
    Set<String> offered = Sets.difference(commands(), Set.of(SweepTaskCommand.NAME));

    assertThat(Invocation.of("--help").out()).contains(offered);
    assertThat(Invocation.of("completion").out()).contains(offered).contains("--set");
  }

  @Test
  void aMistypedCommandGetsASuggestion() {
    Invocation typo = Invocation.of("exmples");

    assertThat(typo.status()).isEqualTo(2);
    assertThat(typo.err()).contains("Did you mean", "hcasim examples");
    assertThat(Invocation.of().status()).isEqualTo(2);
  }

  @Test
  void runningOutOfMemoryIsASentence() {
    StringWriter err = new StringWriter();

    assertThat(Failures.report(new RuntimeException(new OutOfMemoryError()), new PrintWriter(err)))
        .isEqualTo(4);
    assertThat(err.toString()).contains("out of memory", "-Xmx").hasLineCount(1);
  }
}

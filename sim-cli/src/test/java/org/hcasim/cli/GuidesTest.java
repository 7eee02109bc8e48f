package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types each {@code $} line of a guide into a shell, as {@code docs/refresh} does. */
class GuidesTest {
  private static final Pattern EXPECTED_STATUS = Pattern.compile("# exits with (\\d)$");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"../README.md", "what-if.md", "tuning.md", "regression.md"})
  void everyCommandEndsAsTheGuideSays(String guide) throws IOException, InterruptedException {
    Files.createSymbolicLink(folder.resolve("scenarios"), Invocation.CHECKOUT.resolve("scenarios"));
    Path launcher = folder.resolve("hcasim");
    Files.writeString(
        launcher, "#!/bin/sh\nexec '" + String.join("' '", Subprocess.command()) + "' \"$@\"\n");
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    List<String> commands =
        Files.readAllLines(Invocation.CHECKOUT.resolve("docs").resolve(guide)).stream()
            .filter(line -> line.startsWith("$ "))
            .map(line -> line.substring(2))
            .toList();

    assertThat(commands).isNotEmpty();
    for (String command : commands) {
      Process shell =
          new ProcessBuilder("bash", "-c", command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .start();
      List<String> said = shell.inputReader().lines().toList();
      Matcher expected = EXPECTED_STATUS.matcher(command);
      assertThat(shell.waitFor())
          .as("%s%n%s", command, String.join("\n", said))
          .isEqualTo(expected.find() ? Integer.parseInt(expected.group(1)) : 0);
    }
  }
}

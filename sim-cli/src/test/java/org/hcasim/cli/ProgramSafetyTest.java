package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.cli.Programs.compiled;
import static org.hcasim.cli.Programs.exec;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.hcasim.lab.output.ExitStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that are wrong, or go wrong, end the run with their names and leave nothing behind. */
@Timeout(300)
class ProgramSafetyTest {
  @TempDir Path folder;

  @Test
  void aProgramThatCannotRunIsRefusedByName() throws IOException {
    Path text = Files.writeString(folder.resolve("notes"), "not a program");

    assertRefused("no-such-program -x", "no-such-program", "not a program on the PATH");
    assertRefused(folder + "/absent", "absent", "does not exist");
    assertRefused(text.toString(), "notes", "not an executable file");
    assertThat(text.toFile().setExecutable(true)).isTrue();
    assertRefused(text.toString(), "notes", "neither an x86-64 program nor a script");
    assertRefused(compiled("faulty", "-static") + " fails", "faulty", "statically linked");
  }

  @Test
  void noShellReadsACommand() {
    Programs.require("echo");
    Path made = folder.resolve("made");

    assertRefused("echo a > " + made, "--client", "no shell reads the command");
    assertThat(Programs.output(null, "echo '$(touch " + made + ")' '${x}' * \"a  b\""))
        .isEqualTo("$(touch " + made + ") ${x} * a  b\n");
    assertThat(made).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "crashes          | failed     | was killed by SIGSEGV, at 0 ns. Its standard error ends with: about to crash",
        "fails            | failed     | exited with status 5",
        "spins            | stalled    | spins on memory that nothing changes",
        "counts           | failed     | ran for 200 ms of real time without a call",
        "floods           | failed     | printing more than 64 MiB",
        "sleeps           | time_limit | sleeps at the end of the run",
        "waits_for_client | stalled    | waits for a client to connect"
      })
  void aProgramThatGoesWrongIsNamed(String name, String outcome, String text) {
    String limit = name.equals("counts") ? "200ms" : "20s";
    Invocation run =
        exec(null, compiled("faulty") + " " + name, "--json", "--real-time-limit", limit);

    assertThat(run.status()).isEqualTo(ExitStatus.SYSTEM_FAILED);
    assertThat(run.json().path("outcome").asText()).isEqualTo(outcome);
    assertThat(Programs.findings(run.json()))
        .anySatisfy(finding -> assertThat(finding).contains("faulty on client", text));
  }

  @Test
  void aFailureEndsThePeerThatWaitsForIt() {
    Path faulty = compiled("faulty");
    JsonNode result = exec(faulty + " sleeps", faulty + " crashes", "--json").json();

    assertThat(result.requiredAt("/workloads/exec/programs/0").has("exit_status")).isFalse();
    assertThat(result.at("/workloads/exec/programs/1/exit_status").asInt()).isEqualTo(128 + 11);
    assertThat(result.required("simulated_ns").asDouble()).isLessThan(20e6);
    assertThat(Programs.findings(result).get(1)).contains("faulty on server sleeps", "killed");
  }

  @Test
  void daemonsAndStrayChildrenEndWithTheRun() {
    Path faulty = compiled("faulty");
    String mark = UUID.randomUUID().toString();

    Programs.output(
        faulty + " waits_for_client " + mark, faulty + " leaves_child " + mark, "--daemon");

    assertThat(processesWith(mark)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "KILL"})
  void nothingOutlivesAKilledRunWhoseFolderWasPrivate(String signal) throws Exception {
    Path note = folder.resolve("note");
    String command = compiled("faulty") + " lingers " + note;
    Process hcasim = Subprocess.start(Subprocess.command(), List.of("exec", "--client", command));
    try {
      await(() -> note.toFile().length() > 0 || !hcasim.isAlive());
      Path runFolder = Path.of(Files.readString(note).strip());
      assertThat(Files.getPosixFilePermissions(runFolder))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
      assertThat(runFolder.resolve("socket")).exists();
      // The keeper, the program and its grandchild.
      assertThat(processesWith(note.toString())).hasSize(3);

      assertThat(
              signal.equals("KILL")
                  ? hcasim.toHandle().destroyForcibly()
                  : hcasim.toHandle().destroy())
          .isTrue();

      await(() -> processesWith(note.toString()).isEmpty());
      assertThat(runFolder).doesNotExist();
    } finally {
      hcasim.destroyForcibly();
    }
  }

  private static void assertRefused(String command, String... texts) {
    Invocation run = exec(null, command);

    assertThat(run.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(run.err()).contains(texts).hasLineCount(1);
  }

  private static List<ProcessHandle> processesWith(String argument) {
    return ProcessHandle.allProcesses()
        .filter(each -> List.of(each.info().arguments().orElse(new String[0])).contains(argument))
        .toList();
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(50);
    }
  }
}

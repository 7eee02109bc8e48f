package org.hcasim.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.exec.toolchain.Executable;
import org.hcasim.exec.toolchain.Machine;
import org.hcasim.exec.toolchain.NativeBuild;

/**
 * Real programs for tests. A test that needs what the machine lacks is skipped with a notice,
 * unless HCASIM_TEST_PROGRAMS is set, as in .ci/run.
 */
final class Programs {
  private static final Path SOURCES =
      Invocation.CHECKOUT.resolve("sim-cli/src/test/resources/programs");
  private static final Map<List<String>, Path> COMPILED = new ConcurrentHashMap<>();

  private Programs() {}

  /** Needs the means to run real programs, and these installed ones. */
  static void require(String... installed) {
    try {
      NativeBuild.on(Machine.thisOne());
      Stream.of(installed).forEach(name -> Executable.find(name, System.getenv(), Path.of("")));
    } catch (BadInputException lack) {
      if (System.getenv("HCASIM_TEST_PROGRAMS") != null
          || lack.getMessage().startsWith("gcc cannot compile")) {
        throw lack;
      }
      System.err.println("Skipping a test of real programs: " + lack.getMessage());
      abort(lack.getMessage());
    }
  }

  /** NAME.c of the test resources, compiled once. */
  static Path compiled(String name, String... flags) {
    require();
    return COMPILED.computeIfAbsent(
        Stream.concat(Stream.of(name), Stream.of(flags)).toList(), key -> compile(name, flags));
  }

  /** Runs {@code hcasim exec}; the server may be null. */
  static Invocation exec(String server, String client, Object... options) {
    List<Object> words = new ArrayList<>(List.of("exec", "--client", client));
    words.addAll(server == null ? List.of() : List.of("--server", server));
    words.addAll(List.of(options));
    return Invocation.of(words.toArray());
  }

  /** The client's output, of a run that must succeed. */
  static String output(String server, String client, Object... options) {
    Invocation run = exec(server, client, options);
    assertThat(run.status()).as("%s%s", run.out(), run.err()).isZero();
    return run.out();
  }

  static List<String> findings(JsonNode result) {
    return result.required("findings").findValuesAsText("text");
  }

  private static Path compile(String name, String... flags) {
    try {
      Path folder = Files.createDirectories(Invocation.CHECKOUT.resolve("sim-cli/target/programs"));
      Path program = Files.createTempDirectory(folder, "").resolve(name);
      List<String> words =
          new ArrayList<>(List.of("gcc", "-O2", "-D_GNU_SOURCE", "-Wall", "-Werror", "-pthread"));
      words.addAll(List.of("-o", program.toString(), SOURCES.resolve(name + ".c").toString()));
      words.addAll(List.of(flags));
      Process gcc = new ProcessBuilder(words).redirectErrorStream(true).start();
      String printed = new String(gcc.getInputStream().readAllBytes(), UTF_8);
      assertThat(gcc.onExit().join().exitValue()).as("%s", printed).isZero();
      return program;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

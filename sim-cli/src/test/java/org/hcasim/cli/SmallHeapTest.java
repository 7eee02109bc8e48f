package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Input past a limit is refused before it can fill a 256 MB heap; what does fill it is a sentence.
 */
class SmallHeapTest {
  private static final String NODES =
      """
      {"hosts": {"node": {"count": %d, "adapter": "connectx-6"}},
       "workloads": {"w": {"from": "node", "pattern": "all_to_all", "qps": %d}}}
      """;

  record Case(String scenario, int status, String message) {
    @Override
    public String toString() {
      return message;
    }
  }

  static Stream<Case> cases() {
    String manyKeys =
        IntStream.range(0, 600_000)
            .mapToObj(i -> "\"k" + i + "\": {}")
            .collect(Collectors.joining(",", "{", "}"));
    return Stream.of(
        new Case(" ".repeat(17 << 20), 2, "larger than the limit of 16MiB"),
        new Case(manyKeys, 2, "limit of 500000 values"),
        new Case(NODES.formatted(60_000, 1), 2, "past the limit of"),
        new Case(NODES.formatted(2, 200_000), 4, "out of memory"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void endsInOneSentence(Case tried, @TempDir Path folder)
      throws IOException, InterruptedException {
    Files.writeString(folder.resolve("big.json"), tried.scenario());
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String heap = tried.status() == 2 ? "-Xmx256m" : "-Xmx32m";
    Process process =
        new ProcessBuilder(
                java,
                heap,
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                "big.json")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

    assertThat(said).contains(tried.message()).doesNotContain("\tat ");
    assertThat(process.waitFor()).isEqualTo(tried.status());
    assertThat(folder.resolve("results")).doesNotExist();
  }
}

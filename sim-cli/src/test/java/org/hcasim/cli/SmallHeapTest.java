package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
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
        new Case(NODES.formatted(2, 200_000), 4, "out of memory: this scenario needs at least"),
        new Case(NODES.formatted(2, 4_000), 4, "out of memory: this scenario needs more than"));
  }

  @Test
  void aPointTooLargeIsOneRowAndRunsInTheHeapThatItNames(@TempDir Path folder) throws Exception {
    Path scenario = Studies.scenario(folder.resolve("s.json"), "");
    Path table = folder.resolve("out/sweep.csv");
    List<String> sweep =
        Studies.sweep(
            scenario,
            folder.resolve("out"),
            "--jobs=2",
            "--set=workloads.w.messages_per_qp=1",
            "--set=workloads.w.size=64",
            "--vary=workloads.w.qps=1,9000,2,15000");

    assertThat(statusIn("-Xmx40m", sweep)).isEqualTo(4);
    List<Map<String, String>> rows = Studies.rows(table);
    assertThat(rows)
        .map(row -> row.get("outcome"))
        .containsExactly("completed", "out_of_memory", "completed", "out_of_memory");

    String advised = rows.get(3).get("reason").replaceAll(".*(-Xmx\\d+m).*", "$1");
    assertThat(statusIn(advised, sweep)).isZero();
    assertThat(Studies.rows(table)).map(row -> row.get("outcome")).containsOnly("completed");
  }

  @Test
  void aScenarioTooLargeIsOneVerdictOfACheck(@TempDir Path folder) throws Exception {
    Studies.scenario(folder.resolve("small.json"), "");
    Files.writeString(folder.resolve("big.json"), NODES.formatted(2, 200_000));
    Path junit = folder.resolve("check.xml");
    assertThat(statusIn("-Xmx40m", List.of("check", folder.toString(), "--junit=" + junit)))
        .isEqualTo(4);
    assertThat(junit).content().contains("tests=\"2\"", "errors=\"1\"", "needs at least");
  }

  private static int statusIn(String heap, List<String> args) throws Exception {
    Process process = Subprocess.start(Subprocess.command(heap), args);
    assertThat(process.inputReader().lines()).noneMatch(line -> line.startsWith("\tat "));
    return process.waitFor();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void endsInOneSentence(Case tried, @TempDir Path folder)
      throws IOException, InterruptedException {
    Files.writeString(folder.resolve("big.json"), tried.scenario());
    String heap = tried.status() == 2 ? "-Xmx256m" : "-Xmx32m";
    List<String> command = Subprocess.command(heap);
    command.addAll(List.of("run", "big.json"));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

    assertThat(said).contains(tried.message()).doesNotContain("\tat ");
    assertThat(process.waitFor()).isEqualTo(tried.status());
    assertThat(folder.resolve("results")).doesNotExist();
  }
}

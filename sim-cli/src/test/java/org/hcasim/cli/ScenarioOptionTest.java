package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --scenario}, which gives a benchmark or a fit the machine that a scenario describes. */
class ScenarioOptionTest {
  private static final String MACHINE =
      """
      {"hosts": {"node": {"count": 2, "adapter": {"profile": "connectx-5", "max_qp": 1000},
                          "pcie": {"gen": 3, "lanes": 4, "max_payload": 128}%s}},
       "fabric": {"layer": "roce", "rate": "50Gbps", "mtu": 1024%s},
       "workloads": {"w": {"from": "node[0]", "to": "node[1]"}}}
      """;

  @TempDir Path folder;
  private Path machine;

  @BeforeEach
  void writeMachine() throws IOException {
    machine = Files.writeString(folder.resolve("machine.json"), MACHINE.formatted("", ""));
  }

  private Invocation perftest(String size, Object... options) {
    return Invocation.of(
        Stream.of(
                new Object[] {"perftest", "--json", "--scenario", machine},
                options,
                new Object[] {"--", "ib_write_bw", "-s", size, "-n", "200"})
            .flatMap(Stream::of)
            .toArray());
  }

  private static double point(Invocation run, String field) {
    return run.json().at("/points/0/" + field).asDouble();
  }

  private Invocation calibrate(String point) throws IOException {
    Path runs =
        Files.writeString(
            folder.resolve("runs.jsonl"),
            "{\"command\": \"ib_write_bw -n 200\", \"points\": [" + point + "]}");
    return Invocation.of(
        "calibrate",
        "--scenario",
        machine,
        runs,
        "--out",
        folder.resolve("fit.json"),
        "--report",
        folder.resolve("page"));
  }

  @Test
  void theSlotAndTheLinkAreTheScenariosUnlessAnOptionOverridesThem() {
    // Gen3 x4 carries 31.5 Gb/s, of which 128 bytes in 152 are payload.
    assertThat(point(perftest("64K"), "bw_gbps")).isBetween(22.0, 26.6);
    // RoCE with 1024 bytes a packet leaves 92.6% of 50 Gb/s.
    assertThat(point(perftest("64K", "--pcie", "3x16"), "bw_gbps")).isBetween(45.8, 46.3);
  }

  @Test
  void aFitMayWriteTheCalibrationThatTheScenarioNames() throws IOException {
    Files.writeString(machine, MACHINE.formatted(", \"calibration\": \"fit.json\"", ""));
    assertThat(calibrate("{\"bytes\": 8, \"mpps\": 2.5}").out())
        .contains("\"calibration\": \"fit.json\"");
    assertThat(point(perftest("8"), "mpps")).isBetween(2.45, 2.55);
  }

  @Test
  void aMeasurementAboveTheLinksRateIsPointedOut() throws IOException {
    assertThat(calibrate("{\"bytes\": 65536, \"bw_gbps\": 92}").err())
        .contains("measured 92 Gb/s, and the link of this setup carries at most 50 Gb/s");
  }

  @Test
  void keysOfTheFabricThatAreNotTakenAreNamed() throws IOException {
    assertThat(perftest("8").err()).doesNotContain("--scenario");
    Files.writeString(machine, MACHINE.formatted("", ", \"topology\": \"direct\""));
    assertThat(perftest("8").err()).contains("and not its topology");
  }

  @Test
  void aMistakeIsPlacedInTheFile() throws IOException {
    Files.writeString(machine, MACHINE.formatted(", \"pice\": {}", ""));
    Invocation refused = perftest("8");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("machine.json", "pice");
  }
}

package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code nccl --scenario}, on what {@code import} writes. */
class NcclScenarioTest {
  /** Two leaves of two hosts at 200 Gb/s, which a cable of 50 Gb/s joins. */
  private static final String SUBNET =
      """
      CA 1 1 0x0000000000000a01 4x HDR - SW 10 1 0x00000000000000f1 ( 'gpu08 mlx5_0' - 'east' )
      CA 2 1 0x0000000000000a02 4x HDR - SW 10 2 0x00000000000000f1 ( 'gpu09 mlx5_0' - 'east' )
      CA 3 1 0x0000000000000a03 4x HDR - SW 11 1 0x00000000000000f2 ( 'gpu10 mlx5_0' - 'west' )
      CA 4 1 0x0000000000000a04 4x HDR - SW 11 2 0x00000000000000f2 ( 'gpu11 mlx5_0' - 'west' )
      SW 10 9 0x00000000000000f1 1x HDR - SW 11 9 0x00000000000000f2 ( 'east' - 'west' )
      """;

  private static final String TOPO =
      """
      \tGPU0\tGPU1\tGPU2\tGPU3\tmlx5_0\tmlx5_1\tCPU Affinity
      GPU0\t X \tNV4\tNV4\tNV4\tPXB\tSYS\t0-7
      GPU1\tNV4\t X \tNV4\tNV4\tPXB\tSYS\t0-7
      GPU2\tNV4\tNV4\t X \tNV4\tSYS\tPXB\t8-15
      GPU3\tNV4\tNV4\tNV4\t X \tSYS\tPXB\t8-15
      """;

  @TempDir Path folder;
  private Path scenario;

  @BeforeEach
  void importSubnet() throws IOException {
    importText(SUBNET);
  }

  private void importText(String text) throws IOException {
    Path paste = Files.writeString(folder.resolve("paste.txt"), text);
    Invocation imported = Invocation.of("import", "--adapter", "connectx-6", paste);
    assertThat(imported.status()).as(imported.err()).isZero();
    scenario = Files.writeString(folder.resolve("mine.json"), imported.out());
  }

  private Invocation nccl(String size, Object... options) {
    return Invocation.of(
        Stream.of(
                new Object[] {"nccl", "--json", "--scenario", scenario},
                options,
                new Object[] {"--", "all_gather_perf", "-b", size, "-e", size})
            .flatMap(Stream::of)
            .toArray());
  }

  private static double busbwGbs(Invocation run) {
    return run.json().at("/rows/0/busbw_gbs").asDouble();
  }

  /** A ring's busbw is the rate of its slowest link: 25 GB/s on a leaf, and 6.25 between them. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --nodes=2                | 2 | 25
          --hosts=node[2-3]        | 2 | 25
          --hosts=gpu[10-11]       | 2 | 25
          --hosts=gpu[08-09],gpu11 | 3 | 6.25
          --hosts=gpu09,gpu10      | 2 | 6.25
          --gpu=A100               | 4 | 6.25
          """)
  void theChosenHostsUseTheirOwnCables(String option, int nodes, double linkGbs) {
    Invocation run = nccl("48M", option);
    assertThat(run.json().path("nodes").asInt()).as(run.err()).isEqualTo(nodes);
    assertThat(busbwGbs(run)).isBetween(0.85 * linkGbs, linkGbs);
  }

  @Test
  void theVerdictNamesTheSlowCableAndItsAdviceCanBeSet() {
    JsonNode limit = nccl("48M").json().at("/rows/0/bottleneck");
    assertThat(limit.path("where").asText()).isIn("east -> west", "west -> east");
    assertThat(limit.path("explanation").asText()).contains("fabric.links[4].rate to");
    assertThat(
            busbwGbs(
                nccl("48M", "--set=fabric.links[4].rate=200Gbps", "--set=workloads.nccl.qps=2")))
        .isBetween(0.85 * 25, 25.0);
  }

  @Test
  void aVerdictHasTheHostsOwnName() {
    assertThat(nccl("48M", "--nodes=2").json().at("/rows/0/bottleneck/explanation").asText())
        .containsPattern("node\\[0] \\(gpu08\\)|node\\[1] \\(gpu09\\)");
  }

  @Test
  void anImportedMachineGivesItsGpusAndAdaptersToAnyNumberOfNodes() throws IOException {
    importText(TOPO);
    JsonNode run = nccl("1K", "--nodes=3").json();
    assertThat(
            Stream.of("nodes", "gpus_per_node", "nics_per_node").map(key -> run.path(key).asInt()))
        .containsExactly(3, 4, 2);
    assertThat(nccl("1K", "--nics=4").json().path("nics_per_node").asInt()).isEqualTo(4);
  }

  @Test
  void theEmittedScenarioRunsAnywhereAndAFittedCeilingIsPointedOut() throws IOException {
    Files.writeString(
        folder.resolve("fit.json"),
        "{\"format\": 2, \"profile\": \"connectx-5\", \"gpu_paths\": {\"pix\": {\"read_rate\": \"80Gbps\"}}}");
    Files.writeString(
        scenario,
        Files.readString(scenario)
            .replace("\"count\": 4,", "\"count\": 4, \"calibration\": \"fit.json\","));
    Path emitted = Files.createDirectory(folder.resolve("elsewhere")).resolve("job.json");

    Invocation run = nccl("48M", "--hosts=gpu10,gpu11", "--emit-scenario", emitted);
    assertThat(run.err()).contains("held back by hosts.node.gpus.read_rate of 80Gbps");
    JsonNode result =
        Invocation.of("run", emitted, "--json", "--out", folder.resolve("out")).json();
    assertThat(result.at("/workloads/nccl/collective/host_times_ns").fieldNames())
        .toIterable()
        .containsExactly("node[2]", "node[3]");
    assertThat(result.at("/workloads/nccl/collective/busbw_gbps").asDouble()).isBetween(70.0, 80.0);
  }

  @Test
  void validatePredictsAMeasuredTableOnTheScenariosFabric() throws IOException {
    Path table = Files.writeString(folder.resolve("run.jsonl"), nccl("48M").out());
    String page = "--out=" + folder.resolve("page");
    String error = "/runs/0/rows/0/error";

    assertThat(
            Invocation.of("validate", "--json", page, "--scenario", scenario, table)
                .json()
                .at(error)
                .asDouble())
        .isBetween(-0.001, 0.001);
    // On one switch, the ring is four times as fast.
    assertThat(Invocation.of("validate", "--json", page, table).json().at(error).asDouble())
        .isBetween(-0.76, -0.7);
  }

  @Test
  void aLabelOfTwoHostsPicksNeither() throws IOException {
    Files.writeString(scenario, Files.readString(scenario).replace("gpu11", "gpu08"));
    assertThat(nccl("1K", "--hosts=gpu08,gpu09").err())
        .contains("2 hosts have the label \"gpu08\"");
  }

  @Test
  void aLabelInAVerdictIsNotReadAsPartOfTheLog() throws IOException {
    Files.writeString(
        scenario,
        Files.readString(scenario).replaceAll("gpu0[89]", "1024 256 float sum -1 1.0 1.0 1.0 0"));
    String printed =
        Invocation.of("nccl", "--scenario", scenario, "--nodes=2", "all_gather_perf -b 48M -e 48M")
            .out();
    assertThat(printed).contains("(1024 256 float");
    Path twice =
        Files.writeString(folder.resolve("log.txt"), printed.replace("(1024", "( 1024").repeat(2));

    Invocation read =
        Invocation.of(
            "validate", "--json", "--out", folder.resolve("page"), "--nodes=2", "--gpus=1", twice);
    assertThat(read.json().path("runs").findValuesAsText("bytes"))
        .containsExactly("50331648", "50331648");
  }

  @Test
  void aFaultThatAShortcutMayHaveMissedIsPointedOut() {
    String fault = "--set=faults=[{\"at\": \"1us\", \"link\": \"node[1]\", \"action\": \"down\"}]";
    Invocation run = nccl("48M", fault, "--set=faults[0].at=100ms");
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err()).contains("may have missed one");
    assertThat(nccl("48M").err()).doesNotContain("fault");
  }

  @Test
  void aFailureEndsTheTest() {
    Invocation run =
        nccl(
            "1M", "--set=faults=[{\"at\": \"20us\", \"link\": \"node[1]\", \"action\": \"down\"}]");
    assertThat(run.status()).as(run.err()).isEqualTo(3);
    assertThat(run.err()).contains("(gpu");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --nodes=5                      | has cables for 4 hosts
          --nics=2                       | fabric.links says which adapters
          --hosts=gpu08,gpu12            | gpu12
          --hosts=node[3-4]              | there is no node[4]
          --hosts=gpu08,gpu08            | selected twice
          --hosts=gpu[0-999999999]       | at most 4096 nodes
          --hosts=node[0],node[1]        | in one list
          --hosts=,                      | expected hosts
          --hosts=gpu[08-09] --nodes=3   | --hosts names 2
          --set=workloads.nccl.size=1    | start with collective, qps, qp
          """)
  void refusesWhatTheScenarioLacks(String options, String reason) {
    Invocation refused = nccl("1K", (Object[]) options.split(" ", -1));
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains(reason);
  }
}

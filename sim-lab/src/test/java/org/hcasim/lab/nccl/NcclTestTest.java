package org.hcasim.lab.nccl;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.workload.collective.nccl.Chunking;
import org.hcasim.lab.workload.spec.CollectiveSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command line, its variables and its shortcuts. */
class NcclTestTest {
  /** Small buffers make a small size take many chunks, so that the full run is quick. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      RAILS      | 2 | 2 | NCCL_ALGO=Ring all_reduce_perf -b 1M -n 3
      NODES      | 5 | 1 | NCCL_ALGO=Ring all_reduce_perf -b 512K -n 3
      ITERATIONS | 3 | 1 | all_reduce_perf -b 4M -n 5
      CHUNKS     | 3 | 2 | NCCL_BUFFSIZE=131072 NCCL_PROTO=Simple NCCL_ALGO=Ring all_reduce_perf -b 50M -n 1
      CHUNKS     | 3 | 1 | NCCL_BUFFSIZE=131072 NCCL_PROTO=Simple reduce_scatter_perf -b 45M -n 1
      CHUNKS     | 3 | 1 | NCCL_BUFFSIZE=262144 NCCL_PROTO=Simple NCCL_ALGO=Tree all_reduce_perf -b 20M -n 1
      CHUNKS     | 3 | 1 | NCCL_BUFFSIZE=262144 NCCL_PROTO=Simple broadcast_perf -b 20M -n 2
      CHUNKS     | 2 | 1 | sendrecv_perf -b 60M -n 1
      ITERATIONS | 3 | 1 | broadcast_perf -b 4M
      RAILS      | 2 | 2 | alltoall_perf -b 8M -n 2
      """)
  void aShortcutIsWithinOnePercentOfTheFullRun(
      Timing.Shortcut shortcut, int nodes, int gpus, String line) {
    Timing quick = first(nodes, gpus, line, false);
    Timing full = first(nodes, gpus, line, true);
    assertThat(quick.shortcuts()).contains(shortcut);
    assertThat(full.shortcuts()).isEmpty();
    assertThat(quick.timeUs()).isCloseTo(full.timeUs(), withinPercentage(1));
  }

  /** A Gen3 x8 slot carries 63 Gb/s, and the ports 200. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          seed=1                      | 1K  | window | each step of the collective waits
          gpus.nvlink_rate=2400Gbps   | 64M | link   | raise fabric.rate
          pcie={"gen": 3, "lanes": 8} | 64M | bus    | raise hosts.node.pcie.lanes to 16
          gpus.nvlink_rate=100Gbps    | 64M | window | raise hosts.node.gpus.nvlink_rate
          """)
  void aSizeHasAVerdict(String key, String size, String resource, String words) {
    NcclTest test =
        new NcclTest(
            TestCluster.ONE_SWITCH,
            Setup.UNSTATED.setting(key),
            new Nodes(2, 2, null, "A100", List.of()),
            new TestLine(List.of("all_reduce_perf -b " + size + " -e " + size)),
            false);
    JsonNode limit =
        new TestOutput(test)
            .json(List.of(test.run(test.line.sizes().get(0))))
            .at("/rows/0/bottleneck");

    assertThat(limit.path("resource").asText()).isEqualTo(resource);
    assertThat(limit.path("explanation").asText())
        .contains(words)
        .doesNotContain("stand idle", "stands idle", "messages_per_qp", "nccl.size");
  }

  @Test
  void theVerdictsAreCommentsThatLeaveTheTableReadable() {
    NcclTest test = test(2, 2, "all_reduce_perf -b 8 -e 64M -f 2800", false);
    List<Timing> rows = test.line.sizes().stream().map(test::run).toList();
    TestOutput output = new TestOutput(test);
    String foot = output.foot(rows);
    String table = output.head() + rows.stream().map(output::row).collect(joining()) + foot;
    List<String> notices = new ArrayList<>();

    assertThat(foot.lines())
        .allMatch(line -> line.startsWith("#"))
        .contains("# Bottleneck at 8 to 22400 B: window", "# Bottleneck at 62720000 B: link");
    assertThat(TableReader.read(table, "out", test.nodes, notices::add))
        .singleElement()
        .satisfies(read -> assertThat(read.points()).hasSize(3));
    assertThat(notices).isEmpty();
  }

  @Test
  void oneNodeHasNoLimitInTheNetwork() {
    NcclTest test = test(1, 4, "all_reduce_perf", false);
    assertThat(new TestOutput(test).foot(List.of(test.run(1 << 20))))
        .contains("No data leaves the node");
  }

  @Test
  void sizesFollowTheFlags() {
    assertThat(new TestLine(List.of("all_reduce_perf")).sizes()).containsExactly(32L << 20);
    assertThat(new TestLine(List.of("./build/all_reduce_perf -b8 --maxbytes=0.5k -f 4")).sizes())
        .containsExactly(8L, 32L, 128L, 512L);
    assertThat(new TestLine(List.of("broadcast_perf -b 1M -e 3M")).sizes())
        .containsExactly(1L << 20, 2L << 20, 3L << 20);
    assertThat(first(3, 1, "all_gather_perf -b 100", false).bytes()).isEqualTo(96);
  }

  @Test
  void variablesReachTheRunOrANotice() {
    NcclTest test =
        test(
            2,
            2,
            "mpirun -x NCCL_DEBUG=INFO -x NCCL_PROTO=^LL,LL128 NCCL_IB_QPS_PER_CONNECTION=4 NCCL_MAX_NCHANNELS=1 NCCL_IB_USE_INLINE=1 all_reduce_perf -c 1",
            false);
    Chunking chunking = test.run(1 << 20).chunking();
    assertThat(chunking.protocol()).isEqualTo(CollectiveSpec.WireProtocol.SIMPLE);
    assertThat(chunking.channels()).isEqualTo(1);
    assertThat(test.nearestScenario().at("/workloads/nccl/qps").asInt()).isEqualTo(4);
    assertThat(test.notices())
        .hasSize(3)
        .anyMatch(each -> each.contains("NCCL_DEBUG"))
        .anyMatch(each -> each.startsWith("-c"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      reduce_perf | is not simulated
      all_reduce_perf -b | needs a value
      all_reduce_perf -b 8X | a size such as
      all_reduce_perf -b 0 -f 2 | start above 0
      all_reduce_perf -b 1G | must not be above -e
      all_reduce_perf -g 2 | multiple of -g
      all_reduce_perf --json | go before the test's name
      NCCL_ALGO=NVLS all_reduce_perf | leaves nothing
      NCCL_ALGO=Tree all_gather_perf | has only the ring
      NCCL_BUFFSIZE=5 all_reduce_perf | NCCL_BUFFSIZE
      """)
  void refusesABadLine(String line, String reason) {
    assertThatThrownBy(() -> test(2, 1, line, false))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "qp.max_send_wr=9999999, the driver refuses",
    "collective.op=alltoall, the test's name"
  })
  void refusesAKeyThatCannotHold(String key, String reason) {
    Setup setup = new Setup(null, null, null, null, null, List.of(key));
    Nodes nodes = new Nodes(2, 1, null, null, List.of());
    assertThatThrownBy(
            () ->
                new NcclTest(
                        TestCluster.ONE_SWITCH,
                        setup,
                        nodes,
                        new TestLine(List.of("all_reduce_perf")),
                        false)
                    .run(8))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(reason);
  }

  static NcclTest test(int nodes, int gpus, String line, boolean exact) {
    return new NcclTest(
        TestCluster.ONE_SWITCH,
        Setup.UNSTATED,
        new Nodes(nodes, gpus, null, "A100", List.of()),
        new TestLine(List.of(line)),
        exact);
  }

  private static Timing first(int nodes, int gpus, String line, boolean exact) {
    NcclTest test = test(nodes, gpus, line + " -e 64M -f 1024", exact);
    return test.run(test.line.sizes().get(0));
  }
}

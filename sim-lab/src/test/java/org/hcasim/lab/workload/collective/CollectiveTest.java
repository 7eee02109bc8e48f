package org.hcasim.lab.workload.collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.findings;
import static org.hcasim.lab.workload.Runs.number;
import static org.hcasim.lab.workload.Runs.text;

import java.util.List;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Collectives against arithmetic. */
class CollectiveTest {
  private static final double MS = 1e6;
  private static final String BASE =
      """
      {"hosts": {"node": {"count": 4, "adapter": "connectx-6", "gpus": {}}},
       "fabric": {"layer": "ib", "rate": "100Gbps"},
       "workloads": {"w": {"pattern": "collective", "from": "node", "size": "1KiB", "messages_per_qp": 1}}}
      """;

  /** One way takes 1 ms, beside which the hosts' own time is small. */
  private static final String FAR = "fabric.link_delay=500us fabric.layer=roce";

  /**
   * The first clear-to-send takes one way. The expected time, in ways, is the mean over the nodes.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      7    | .collective.algorithm=ring
      4    | .collective.op=all_gather
      4    | .collective.op=reduce_scatter
      2    | .collective.op=alltoall
      2    | .collective.op=sendrecv
      # The root ends at once, and the others after 2, 3 and 4.
      2.25 | .collective.op=broadcast
      # 1 and 3 are below 2, which is below 0: the root ends after 3, node 2 after 4, the leaves after 5.
      4.25 | .collective.algorithm=tree
      # A chunk of 8 GPUs' ring crosses the network at every second of its 14 steps.
      8    | .collective.algorithm=ring hosts.node.gpus.count=2
      """)
  void onLongCablesTheTimeIsThatOfTheTrips(double ways, String settings) {
    Result result = run(FAR + " " + settings);
    assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(number(result, "collective.time_ns")).isBetween(ways * MS, ways * MS + 150_000);
  }

  @Test
  void aWindowOfEightStepsTakesOneRoundTrip() {
    String window =
        FAR
            + " .collective.op=broadcast hosts.node.count=2 .collective.protocol=simple .collective.channels=1 .collective.buffer_size=32KiB";
    double moreNs =
        number(run(window + " .size=192KiB"), "collective.time_ns")
            - number(run(window + " .size=96KiB"), "collective.time_ns");
    assertThat(moreNs).isCloseTo(3 * 2 * MS, withinPercentage(2));
    assertThat(verdict(run(window + " .size=192KiB"))).contains("collective.buffer_size");
  }

  /**
   * The bytes that cross the network, in sizes: nodes times what each sends, times the protocol's
   * flags.
   */
  @ParameterizedTest
  @CsvSource({
    "6,   all_reduce, simple, .collective.algorithm=ring",
    "12,  all_reduce, ll, .collective.algorithm=ring",
    "6.4, all_reduce, ll128, .collective.algorithm=ring",
    "6,   all_reduce, simple, .collective.algorithm=tree",
    "7,   all_reduce, simple, .collective.algorithm=ring hosts.node.adapters_per_host=2",
    "3,   all_gather, simple, .qps=3",
    "3,   reduce_scatter, simple, .qps=3 .collective.split_data=true",
    "3,   broadcast, simple, .collective.gpu=ampere",
    "6,   alltoall, simple, hosts.node.adapters_per_host=2",
    "4,   sendrecv, simple, hosts.node.adapters_per_host=2"
  })
  void theNetworkCarriesWhatTheAlgorithmNeeds(
      double sizes, String op, String protocol, String settings) {
    Result result =
        run(
            "verify_data=true .size=960KiB .collective.op="
                + op
                + " .collective.protocol="
                + protocol
                + " "
                + settings);
    assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(number(result, "bytes")).isEqualTo(sizes * 960 * 1024);
  }

  @Test
  void aLargeRingFillsItsLinks() {
    Result result = run("hosts.node.count=2 .size=32MiB .collective.algorithm=ring");
    assertThat(number(result, "collective.busbw_gbps")).isBetween(92.0, 100.0);
    assertThat(text(result, "collective.protocol")).isEqualTo("simple");
    assertThat(text(result, "bottleneck.resource")).isEqualTo("link");
  }

  @Test
  void aSlowNvlinkSetsTheBusBandwidth() {
    Result result =
        run(
            "hosts.node.count=2 hosts.node.gpus.count=2 hosts.node.gpus.nvlink_rate=10Gbps .size=4MiB .collective.algorithm=ring");
    // Each GPU sends 2(n - 1) chunks, and the last one is read after that.
    assertThat(number(result, "collective.busbw_gbps"))
        .isCloseTo(0.82 * 10 * 6 / 7, withinPercentage(5));
    assertThat(verdict(result))
        .contains("nothing outside the GPUs is busy", "over NVLink", "gpus.nvlink_rate");
  }

  @Test
  void smallSizesTakeTheTreeAndLl() {
    Result result = run("hosts.node.count=16");
    assertThat(text(result, "collective.algorithm") + " " + text(result, "collective.protocol"))
        .isEqualTo("tree ll");
    assertThat(number(result, "collective.channels")).isEqualTo(1);
  }

  @Test
  void pxnKeepsAnAllToAllWithinItsRails() {
    String rails =
        "fabric.topology=rail fabric.hosts_per_leaf=4 fabric.spines=1 fabric.oversubscription=16 hosts.node.adapters_per_host=2 .collective.op=alltoall .size=2MiB";
    assertThat(number(run(rails + " .collective.pxn=false"), "collective.time_ns"))
        .isGreaterThan(4 * number(run(rails), "collective.time_ns"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".collective.channels=1", ".collective.buffer_size=32KiB", ".collective.split_data=true",
            ".collective.adaptive_routing=false",
        ".collective.ar_threshold=1MiB", ".collective.gpu_direct=false", ".collective.gpu=ampere",
            ".collective.warmup_iterations=1",
        ".collective.costs.launch=1us", ".collective.costs.step=1us", ".collective.costs.proxy=5us",
            ".collective.costs.copy_rate=9Gbps"
      })
  void eachKeyMovesTheTime(String setting) {
    String base =
        "hosts.node.count=2 .size=256KiB .qps=2 .collective.algorithm=ring .collective.protocol=simple .collective.costs.copy_rate=99Gbps ";
    assertThat(number(run(base + setting), "collective.time_ns"))
        .isNotEqualTo(number(run(base), "collective.time_ns"));
  }

  @Test
  void gpusCountAsRanksWithoutGpuDirect() {
    Result result = run(".collective.gpu_direct=false hosts.node.gpus.count=2");
    assertThat(number(result, "collective.ranks")).isEqualTo(8);
    assertThat(findings(result, "no_effect")).isEmpty();
  }

  @Test
  void aKeyThatIsNotReadSaysSo() {
    assertThat(
            findings(
                run(
                    ".collective.pxn=false .collective.split_data=true .collective.buffer_size=1MiB"),
                "no_effect"))
        .hasSize(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      .depth=4 | depth
      .signal_every=4 | NCCL says what is signalled
      .memory=gpu | collective.gpu_direct
      .duration=1ms .messages_per_qp=null | must agree
      hosts.node.count=1 | at least two ranks
      .collective.op=all_gather .size=32 | at least 16 bytes
      .collective.op=all_gather .collective.algorithm=tree | only all_reduce has a tree
      .collective.op=alltoall hosts.node.count=2000 .size=1MiB | past the limit
      """)
  void refusesWhatCannotWork(String settings, String reason) {
    assertThatThrownBy(() -> run(settings))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(reason);
  }

  private static String verdict(Result result) {
    return result.at("workloads.w.bottleneck").toString();
  }

  private static Result run(String settings) {
    List<String> all =
        Stream.of(settings.split(" "))
            .map(each -> each.startsWith(".") ? "workloads.w" + each : each)
            .toList();
    return Runner.run(ScenarioSource.parse(BASE).withAll(all).check());
  }
}

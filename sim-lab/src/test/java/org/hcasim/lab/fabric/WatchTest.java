package org.hcasim.lab.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.hcasim.core.BadInputException;
import org.hcasim.fabric.report.FabricReport;
import org.hcasim.fabric.report.LinkSample;
import org.hcasim.fabric.report.WatchedLink;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.workload.FlowsResult.SlowFlow;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchTest {
  private static final ScenarioSource INCAST =
      ScenarioSource.parse(
          """
          {"hosts": {"s": {"count": 3, "adapter": "connectx-6"}, "r": {"adapter": "connectx-6"}},
           "fabric": {"layer": "roce", "rate": "100Gbps", "mtu": 4096, "pfc": {"xoff": "300KB", "xon": "280KB"}},
           "workloads": {"w": {"from": "s", "to": "r", "size": "64KiB", "depth": 32, "duration": "3ms", "warmup": "1ms"}}}
          """);
  private static final Result PLAIN = run(INCAST);
  private static final Result WATCHED = run(INCAST, "fabric.watch=['s[0] -> switch','switch->r']");

  @Test
  void theVerdictsLinkIsRecordedUnaskedAndItsBurstIsResolved() {
    assertThat(watched(PLAIN)).extracting(WatchedLink::link).containsExactly("switch -> r");
    List<LinkSample> series = watched(PLAIN).get(0).series();
    assertThat(series).hasSizeLessThanOrEqualTo(128);
    assertThat(series.get(series.size() - 1).timeNs())
        .isCloseTo(PLAIN.number("simulated_ns"), within(1000.0));
    // 200 Gb/s too many fill three buffers of 300 KB in 36 us, about a hundredth of the run.
    assertThat(series.stream().limit(12))
        .filteredOn(each -> each.queueBytes() > 0 && each.queueBytes() < 800_000)
        .hasSizeGreaterThanOrEqualTo(3);
  }

  /** The same 36 us are a single step of the recording by the end of this run. */
  @Test
  void aLongRunStillShowsHowTheQueueGrew() {
    List<LinkSample> series = watched(run(INCAST, "workloads.w.duration=10ms")).get(0).series();

    assertThat(series).hasSizeLessThanOrEqualTo(128);
    assertThat(series).extracting(LinkSample::timeNs).isSorted().doesNotHaveDuplicates();
    assertThat(series)
        .filteredOn(
            each -> each.timeNs() < 64_000 && each.queueBytes() > 0 && each.queueBytes() < 800_000)
        .hasSizeGreaterThanOrEqualTo(10);
  }

  @Test
  void aFullLinkCarriesItsRateAndHoldsWhatItsSendersMayQueue() {
    WatchedLink full = watched(WATCHED).get(1);
    assertThat(full.series().subList(20, 600))
        .allSatisfy(each -> assertThat(each.gbps()).isCloseTo(100, within(0.01)));
    assertThat(full.p50Bytes()).isBetween(3 * 270_000L, 3 * 310_000L);
    assertThat(full.p95Bytes()).isBetween(full.p50Bytes(), full.peakBytes());
  }

  @Test
  void aSenderIsPausedForTheTwoThirdsThatTheOthersTake() {
    WatchedLink sender = watched(WATCHED).get(0);
    // A frame that has started is finished during the pause, which adds a little.
    assertThat(sender.series().subList(100, 600).stream().mapToDouble(LinkSample::blocked).sum())
        .isCloseTo(500 * 2 / 3.0, withinPercentage(5));
  }

  @Test
  void theSeriesAddUpToTheFabricsCounters() {
    Result result =
        run(
            INCAST,
            "fabric.watch=['switch']",
            "fabric.congestion_control=dcqcn",
            "fabric.ecn.kmax=800KB");
    FabricReport fabric = result.fields().fabric();
    assertThat(watched(result)).hasSize(8);
    assertThat(total(result, LinkSample::marks))
        .isPositive()
        .isEqualTo((double) fabric.counters().ecnMarks());
    assertThat(total(result, LinkSample::pauses))
        .isPositive()
        .isEqualTo((double) fabric.counters().pauses());
    assertThat(watched(result).get(7).series().stream().mapToLong(LinkSample::queueBytes).max())
        .hasValue(fabric.deepestQueues().get(0).peakBytes());
  }

  @Test
  void theFlowsRatesAddUpToTheWorkloads() {
    WorkloadResult workload = WATCHED.fields().workloads().get("w");
    List<SlowFlow> flows = workload.flows().slowest();
    for (int i = 0; i < workload.timeline().gbps().size(); i++) {
      int interval = i;
      assertThat(flows.stream().mapToDouble(flow -> flow.timeline().gbps().get(interval)).sum())
          .isCloseTo(workload.timeline().gbps().get(i), within(1e-4));
    }
    assertThat(PLAIN.find("workloads.w.flows.slowest[0].timeline")).isNull();
  }

  @Test
  void watchingChangesNothingElse() {
    assertThat(withoutRecordings(WATCHED)).isEqualTo(withoutRecordings(PLAIN));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ['r', 'swich -> r'] | 3  | fabric.watch[1]: this fabric has no link "swich -> r"; there are links such as
          ['s[3]']            | 3  | there is no host s[3]
          ['']                | 3  | fabric.watch[0]
          ['switch']          | 32 | this makes 66 links, and at most 64
          """)
  void aBadNameIsRefusedWithItsPlace(String names, int senders, String message) {
    assertThatThrownBy(() -> run(INCAST, "fabric.watch=" + names, "hosts.s.count=" + senders))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  private static List<WatchedLink> watched(Result result) {
    return result.fields().fabric().watched();
  }

  private static double total(Result result, ToDoubleFunction<LinkSample> field) {
    return watched(result).stream()
        .flatMap(link -> link.series().stream())
        .mapToDouble(field)
        .sum();
  }

  private static ObjectNode withoutRecordings(Result result) {
    ObjectNode json = result.json().deepCopy().without("scenario");
    json.withObject("/fabric").remove("watched");
    json.at("/workloads/w/flows/slowest").forEach(flow -> ((ObjectNode) flow).remove("timeline"));
    return json;
  }
}

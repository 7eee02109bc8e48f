package org.hcasim.lab.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.findings;
import static org.hcasim.lab.workload.Runs.number;
import static org.hcasim.lab.workload.Runs.run;
import static org.hcasim.lab.workload.Runs.shipped;
import static org.hcasim.lab.workload.Runs.text;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hcasim.core.TraceSink;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.RunOptions;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in workloads against arithmetic. */
class WorkloadsTest {
  /** 100 GbE with 4096 bytes of payload in 4178, less the RETH of a first packet. */
  private static final double WIRE_GBPS = 100.0 * 4096 / 4178;

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".signal_every=7 .post_list=3 .size={\"min\":0,\"max\":9000}",
        ".op={\"read\":1,\"send\":1,\"fetch_add\":1} fabric.loss=0.01 .qp.timeout=8",
        ".op=rpc .rpc.transfer=read .rpc.service_time=1us .completion=event",
        ".op=send .qp.type=ud .size=100 .arrival={\"process\":\"poisson\",\"rate\":\"2Mpps\"}",
        ".registration=local_invalidate .op=read .threads=3 .qps=2",
        ".size=32 .inline=true .duration=50us .messages_per_qp=null .warmup=10us .signal_every=5",
        ".op=fetch_add .qp.type=xrc .qps=4 .threads=2 .cq.per=host",
      })
  void stagesAddUpAndTheFilledScenarioRunsAgainToTheSameResult(String settings) {
    Result result = run(settings.split(" ", -1));
    assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(result.at("workloads.w.stages_ns"))
        .hasSize(12)
        .allMatch(stage -> stage.asDouble() >= 0);
    assertThat(Runs.sum(result.at("workloads.w.stages_ns")))
        .isCloseTo(number(result, "latency_ns.mean"), within(1e-6));
    assertThat(
            Runner.run(ScenarioSource.of(result.at("scenario"), "again", Path.of(".")).check())
                .text())
        .isEqualTo(result.text());
  }

  @Test
  void aWarmUpDoesNotLiftTheRateAboveTheWire() {
    Result result = run(".size=1MiB", ".qps=4", ".depth=2", ".messages_per_qp=12", ".warmup=1.3ms");
    assertThat(number(result, "messages")).isLessThan(48);
    assertThat(number(result, "gbps")).isCloseTo(WIRE_GBPS, withinPercentage(0.5));
  }

  @ParameterizedTest
  @CsvSource({"4, window", "16, link", "256, link"})
  void theStartAndDrainOfAShortRunAreNotPutDownToTheWindow(int depth, String resource) {
    Result result = shipped("write-bw", ".messages_per_qp=500", ".depth=" + depth);
    assertThat(text(result, "bottleneck.resource")).isEqualTo(resource);
  }

  @Test
  void anIncastSharesOneLinkFairlyAndNamesIt() {
    Result result = run("hosts.a.count=4", ".size=64KiB", ".messages_per_qp=100", ".depth=8");
    assertThat(number(result, "flows.count")).isEqualTo(4);
    assertThat(number(result, "flows.fairness")).isGreaterThan(0.99);
    assertThat(number(result, "flows.completion_ns.max"))
        .isCloseTo(400 * 65536 * 8 / WIRE_GBPS, withinPercentage(1));
    assertThat(text(result, "bottleneck.resource")).isEqualTo("congestion");
    assertThat(text(result, "bottleneck.where")).endsWith("-> b");
    assertThat(result.at("workloads.w.timeline.gbps").size()).isBetween(60, 128);
  }

  @Test
  void patternsConnectTheHostsThatTheyName() {
    assertThat(
            number(
                run("hosts.a.count=5", ".to=null", ".pattern=all_to_all", ".messages_per_qp=3"),
                "messages"))
        .isEqualTo(5 * 4 * 3);
    assertThat(
            number(
                run(
                    "hosts.a.count=5",
                    ".to=a",
                    ".pattern=random",
                    ".peers=2",
                    ".messages_per_qp=3"),
                "flows.count"))
        .isEqualTo(10);
    assertThat(
            run("hosts.a.count=5", ".to=a", ".shift=-1", ".messages_per_qp=3")
                .at("workloads.w.flows.slowest"))
        .anyMatch(
            flow ->
                flow.path("from").asText().equals("a[0]")
                    && flow.path("to").asText().equals("a[4]"));
  }

  @Test
  void aRingFillsItsLinksWithLargeBuffersAndPaysAHopAStepWithSmallOnes() {
    Result large =
        run(
            "hosts.a.count=4",
            ".to=null",
            ".pattern=ring_allreduce",
            ".size=8MiB",
            ".messages_per_qp=2");
    assertThat(number(large, "bytes")).isEqualTo(2 * 4 * 6 * (2 << 20));
    assertThat(number(large, "allreduce.busbw_gbps")).isBetween(0.95 * WIRE_GBPS, WIRE_GBPS);
    assertThat(number(large, "allreduce.busbw_gbps") / number(large, "allreduce.algbw_gbps"))
        .isCloseTo(1.5, within(1e-6));

    double ofFour =
        number(
            run("hosts.a.count=4", ".to=null", ".pattern=ring_allreduce", ".size=256"),
            "allreduce.time_ns");
    double ofTen =
        number(
            run("hosts.a.count=10", ".to=null", ".pattern=ring_allreduce", ".size=640"),
            "allreduce.time_ns");
    assertThat(ofTen / ofFour).isCloseTo(18.0 / 6, withinPercentage(5));
  }

  @Test
  void qpsSpreadOverAdapters() {
    Result result =
        run("hosts.a.adapters_per_host=2", "hosts.b.adapters_per_host=2", ".qps=2", ".size=64KiB");
    assertThat(number(result, "gbps")).isCloseTo(2 * WIRE_GBPS, withinPercentage(2));
  }

  @Test
  void anSrqWithALimitIsRefilledOnItsEvent() {
    Result result =
        run(
            ".op=send",
            ".messages_per_qp=1000",
            ".receiver={\"srq\":true,\"depth\":120,\"srq_limit\":21}");
    assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(number(result, "srq_limit_events")).isBetween(9.0, 11.0);
  }

  @Test
  void whatAnUnreliableReceiverDropsIsTold() {
    Result result =
        run(".op=send", ".qp.type=ud", ".receiver={\"depth\":10,\"repost_delay\":\"1s\"}");
    assertThat(
            List.of(
                number(result, "messages"), number(result, "received"), number(result, "dropped")))
        .containsExactly(200.0, 10.0, 190.0);
    assertThat(findings(result, "warning")).anyMatch(text -> text.contains("190"));
    assertThat(result.number("simulated_ns")).isLessThan(1e6);
  }

  @Test
  void verifyDataNoticesAChangedByte() {
    Result sound = run("verify_data=true", ".size=1000");
    assertThat(number(sound, "verified.bytes")).isEqualTo(200_000);

    Result harmed =
        Runner.run(
            Runs.source(List.of("verify_data=true", ".size=1000")).check(),
            RunOptions.QUIET,
            (cluster, workloads) -> {
              // The workload's buffers end here, and every post of the first 100 ns is still
              // unread.
              var memory = cluster.groups().get("a").get(0).memory();
              long end = memory.allocate(1);
              cluster
                  .engine()
                  .partition(0)
                  .schedule(unused -> memory.clear(end - (1 << 20), 1 << 20), 0, 100_000);
            });
    assertThat(harmed.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(findings(harmed, "failure").get(0))
        .contains("verify_data", "message 0", "wrong byte");
  }

  @ParameterizedTest
  @CsvSource({"connectx-6, kernel", "connectx-6, user", "infinihost, udapl"})
  void aKeyForEachMessageTakesThreeEntries(String adapter, String driver) {
    String host = "={\"adapter\":\"" + adapter + "\",\"driver\":\"" + driver + "\"}";
    Result result =
        run(
            "hosts.a" + host,
            "hosts.b" + host,
            "fabric={}",
            "verify_data=true",
            ".op=rpc",
            ".size=64",
            ".rpc.transfer=write",
            ".registration=local_invalidate",
            ".qp.max_send_wr=32");
    assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(number(result, "granted.depth"))
        .isEqualTo(Math.floor(number(result, "granted.max_send_wr") / 3));
    assertThat(result.number("hosts.a.counters.key_updates")).isEqualTo(400);
  }

  @Test
  void aTraceHasEachRequestsStagesEndToEnd() {
    Map<Long, Long> spanPs = new HashMap<>();
    Set<String> tracks = new HashSet<>();
    TraceSink sink =
        (owner, track, name, startPs, endPs, request) -> {
          if (request != TraceSink.NO_REQUEST) {
            spanPs.merge(request, endPs - startPs, Long::sum);
            tracks.add(track);
          }
        };
    Result result = Runner.run(Runs.source(List.of()).check(), RunOptions.traced(sink));
    assertThat(spanPs).hasSize(200);
    assertThat(tracks).containsExactlyInAnyOrder("cpu", "bus", "adapter", "wire");
    assertThat(spanPs.values().stream().mapToLong(ps -> ps).average().orElseThrow() / 1e3)
        .isCloseTo(number(result, "latency_ns.mean"), within(0.001));
  }

  @Test
  void throughputFallsOffACliffWithQpCount() {
    Result many = shipped("qp-cliff");
    Result few = shipped("qp-cliff", ".qps=256");
    assertThat(text(few, "bottleneck.resource")).isEqualTo("adapter");
    assertThat(text(many, "bottleneck.resource")).isEqualTo("cache");
    assertThat(number(many, "mpps") / number(few, "mpps")).isBetween(0.4, 0.6);
  }

  @Test
  void outstandingReadsRiseAndThenFall() {
    Map.of(1, 33.0, 8, 111.0, 16, 78.1, 32, 55.2)
        .forEach(
            (depth, measuredMops) ->
                assertThat(number(shipped("outstanding-reads", ".depth=" + depth), "mpps"))
                    .as("depth " + depth)
                    .isCloseTo(measuredMops, withinPercentage(15)));
  }

  @Test
  void theCureForTheReadLimitIsOneThatTheAdapterAllows() {
    Result few =
        run(".op=read", ".size=64", ".depth=64", ".qp.max_rd_atomic=2", ".messages_per_qp=1600");
    Result most =
        run(
            ".op=read",
            ".size=64",
            ".depth=64",
            ".qp.max_rd_atomic=16",
            "fabric.link_delay=10us",
            ".messages_per_qp=1600");
    assertThat(Runs.text(few, "bottleneck.explanation"))
        .contains("raise workloads.w.qp.max_rd_atomic");
    assertThat(Runs.text(most, "bottleneck.explanation"))
        .contains("raise workloads.w.qps", "limit of 16");
  }
}

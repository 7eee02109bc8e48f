package org.hcasim.lab.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.findings;
import static org.hcasim.lab.workload.Runs.number;
import static org.hcasim.lab.workload.Runs.run;
import static org.hcasim.lab.workload.Runs.shipped;
import static org.hcasim.lab.workload.Runs.text;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hcasim.core.BadInputException;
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

/** The built-in workloads against arithmetic and queueing theory. */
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
  void aServerWithPoissonArrivalsWaitsAsAnMd1Queue() {
    String[] server = {
      ".op=rpc", ".size=64", ".rpc.service_time=50us", ".depth=512", ".messages_per_qp=20000", ""
    };
    server[5] = ".arrival={\"rate\":\"12000/s\"}";
    double unqueuedNs = number(run(server), "latency_ns.mean");
    server[5] = ".arrival={\"process\":\"poisson\",\"rate\":\"12000/s\"}";
    // Pollaczek-Khinchine at a load of 0.6: 0.6 x 50 us / (2 x 0.4).
    assertThat(number(run(server), "latency_ns.mean") - unqueuedNs)
        .isCloseTo(37_500, withinPercentage(10));
  }

  @Test
  void anOverloadedOpenLoopIsTimedFromWhenEachMessageWasDue() {
    Result result = run(".size=64KiB", ".depth=4", ".arrival={\"bandwidth\":\"200Gbps\"}");
    double lastDueNs = 199 * 65536 * 8 / 200.0;
    assertThat(number(result, "latency_ns.max"))
        .isCloseTo(number(result, "duration_ns") - lastDueNs, within(1.0));
    assertThat(text(result, "bottleneck.resource")).isEqualTo("link");
  }

  @Test
  void aBurstQueuesBehindItsOwnFirstMessage() {
    Result even = run(".arrival={\"rate\":\"100000/s\"}", ".warmup=300us");
    Result bursts = run(".arrival={\"rate\":\"100000/s\",\"burst\":20}", ".warmup=300us");
    assertThat(text(even, "bottleneck.resource")).isEqualTo("offered_load");
    assertThat(number(bursts, "latency_ns.max") - number(even, "latency_ns.max"))
        .isGreaterThan(19 * 4096 * 8 / 100.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"64\":3,\"1088\":1} | 320",
        "{\"min\":100,\"max\":300} | 200",
        "{\"distribution\":\"log_uniform\",\"min\":10,\"max\":1000} | 215",
        "{\"distribution\":\"exponential\",\"mean\":250,\"max\":4000} | 250",
        "{\"distribution\":\"lognormal\",\"mean\":250,\"sigma\":0.5,\"max\":4000} | 250"
      })
  void sizesHaveTheMeanOfTheirDistribution(String size, double meanBytes) {
    Result result = run(".size=" + size, ".messages_per_qp=10000");
    assertThat(number(result, "bytes") / 10000).isCloseTo(meanBytes, withinPercentage(4));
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

  @ParameterizedTest
  @ValueSource(strings = {".op=write", ".op=send", ".op=read"})
  void aMessageAllocatesNothing(String op) {
    allocatedBytes(op, 1000);
    // Sampling the links allocates a little each time the run doubles, so both runs are long.
    assertThat(allocatedBytes(op, 120_000) - allocatedBytes(op, 20_000)).isLessThan(100_000L * 8);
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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ".qp.min_rnr_timer=1 | qp.min_rnr_timer",
        ".op=send .qp.rnr_retry=3 | qp.rnr_retry",
        ".qp.timeout=20 | qp.timeout",
        ".receiver.depth=4 | receiver.depth",
        ".cq.moderation.count=4 | cq.moderation",
        ".op=fetch_add .size=64 | size",
        ".op=read .inline=true | inline",
        ".fence=true | fence",
        ".rpc.service_time=1us | rpc",
        ".peers=2 | peers",
        ".thread_depth=1000 | thread_depth",
      })
  void aKeyWithoutEffectIsNamed(String settings, String key) {
    assertThat(findings(run(settings.split(" ", -1)), "no_effect"))
        .singleElement()
        .asString()
        .startsWith("workloads.w." + key + " ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ".to=a | workloads.w.to | itself",
        ".to=c | workloads.w.to | unknown host group",
        ".qp.type=ud | workloads.w.qp.type | cannot carry",
        ".qp.type=ud .op=send .size=8KiB | workloads.w.size | one packet",
        ".duration=1ms | workloads.w.duration | not both",
        ".op=read .qp.max_rd_atomic=200 | workloads.w.qp.max_rd_atomic | at most",
        ".inline=true .qp.max_inline_data=64 | workloads.w.inline | does not fit",
        ".footprint=100 | workloads.w.footprint | at least",
        ".op={\"rpc\":1,\"read\":1} | workloads.w.op | mixed",
        "hosts.a.driver=kernel .op=fetch_add | workloads.w.op | kernel driver",
        "verify_data=true .size=1GiB | workloads.w.size | verify_data",
        "hosts.a.count=3 .qps=1000000 | workloads.w.qps | limit",
      })
  void whatCannotRunIsRefusedByItsKey(String settings, String path, String cause) {
    assertThatThrownBy(() -> run(settings.split(" ", -1)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(path, cause);
  }

  /** The smallest object has 16 bytes. */
  private static long allocatedBytes(String op, int messages) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    run(op, ".size=64", ".messages_per_qp=" + messages);
    return threads.getCurrentThreadAllocatedBytes() - before;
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

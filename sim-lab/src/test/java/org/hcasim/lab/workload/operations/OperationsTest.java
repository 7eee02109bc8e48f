package org.hcasim.lab.workload.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.findings;
import static org.hcasim.lab.workload.Runs.number;
import static org.hcasim.lab.workload.Runs.text;

import java.util.Collections;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.hca.verbs.Task;
import org.hcasim.lab.api.JavaWorkload;
import org.hcasim.lab.api.Simulation;
import org.hcasim.lab.api.SimulationResult;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.Runs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Protocols against arithmetic, on cables so long that the hosts' own time is under 1% of it. */
class OperationsTest {
  /** Two cables and a switch. */
  private static final double ONE_WAY_NS = 1_000_000;

  private static final String READ = "{'op':'read','size':64}";
  private static final String CALL = "{'op':'send','size':64}";
  private static final String ANSWER = "{'by':'callee','op':'send','size':16}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          2 | READ
          4 | READ, READ
          2 | [READ, READ, {'op':'fetch_add'}]
          2 | CALL, ANSWER
          1 | CALL
          4 | CALL, READ
          3 | CALL, {'by':'callee','compute':'2ms'}
          5 | CALL, {'by':'callee','wait':'3ms'}, ANSWER
          3 | [{'compute':'3ms'}, READ]
          4 | CALL, {'by':'callee','op':'read','size':64}, ANSWER
          2 | CALL, [{'by':'callee','op':'write','size':64}, ANSWER]
          4 | CALL, {'by':'callee','op':'write','size':64}, ANSWER
          4 | CALL, {'by':'callee','op':'write','to':'c','size':64}, ANSWER
          4 | CALL, {'by':'callee','op':'send','to':'c','size':8}, {'by':'c','op':'write_imm','to':'callee','size':8}, ANSWER
          3 | CALL, {'by':'callee','op':'send','to':'c[0]','size':8}, {'by':'c[0]','op':'send','to':'caller','size':8}
          """)
  void anOperationTakesItsTrips(int oneWayTrips, String steps) {
    Result result = far(steps, "verify_data=true");
    assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(number(result, "messages")).isEqualTo(5);
    assertThat(number(result, "latency_ns.min")).isGreaterThan(oneWayTrips * ONE_WAY_NS - 1);
    assertThat(number(result, "latency_ns.max")).isLessThan(1.01 * oneWayTrips * ONE_WAY_NS);
  }

  @Test
  void eachStepHasItsTimeAndEachTargetItsBytes() {
    Result result =
        far(
            "CALL, {'by':'callee','compute':'500us'}, {'by':'callee','op':'write','to':'c','size':100}, ANSWER");
    double[] trips = {1, 0.5, 2, 1};
    for (int step = 0; step < trips.length; step++) {
      assertThat(number(result, "operations.p.steps_ns[" + step + "]"))
          .isCloseTo(trips[step] * ONE_WAY_NS, withinPercentage(1));
    }
    assertThat(number(result, "bytes")).isEqualTo(5 * (64 + 2 * 100 + 16));
    assertThat(number(result, "stages_ns.network")).isCloseTo(3 * ONE_WAY_NS, withinPercentage(1));
    assertThat(number(result, "stages_ns.ack")).isCloseTo(ONE_WAY_NS, withinPercentage(1));
  }

  @Test
  void depthCountsOperations() {
    Result result = far("READ, READ", ".depth=4", ".messages_per_qp=40");
    assertThat(number(result, "mpps")).isCloseTo(1e3 * 4 / (4 * ONE_WAY_NS), withinPercentage(1));
    assertThat(text(result, "bottleneck.resource")).isEqualTo("window");
  }

  @Test
  void computeHoldsTheThreadAndWaitDoesNot() {
    String[] load = {".depth=32", ".messages_per_qp=320"};
    Result held = run("CALL, {'by':'callee','compute':'100us'}, ANSWER", load);
    Result free = run("CALL, {'by':'callee','wait':'1ms'}, ANSWER", load);
    assertThat(number(held, "mpps")).isCloseTo(1 / 100.0, withinPercentage(1));
    assertThat(text(held, "bottleneck.resource")).isEqualTo("receiver");
    assertThat(text(held, "bottleneck.explanation")).contains("operations.p.steps[1].compute");
    assertThat(number(free, "mpps")).isCloseTo(32 / 1000.0, withinPercentage(2));
  }

  @Test
  void theVerdictFindsAThirdHostsBus() {
    Result result =
        run(
            "CALL, {'by':'callee','op':'write','to':'c[0]','size':'64KiB'}, ANSWER",
            ".depth=16",
            ".messages_per_qp=200",
            "hosts.c.pcie.lanes=1");
    assertThat(text(result, "bottleneck.resource")).isEqualTo("bus");
    assertThat(text(result, "bottleneck.where")).isEqualTo("c[0]");
  }

  @Test
  void operationsAreMixedByShare() {
    Result result =
        far(
            "READ",
            ".operations.p.share=92",
            ".operations.q={'share':8,'steps':[READ, READ]}",
            ".depth=16",
            ".messages_per_qp=4000");
    // Four standard deviations of a binomial count.
    assertThat(number(result, "operations.q.messages")).isCloseTo(320, within(69.0));
    assertThat(number(result, "latency_ns.p90")).isCloseTo(2 * ONE_WAY_NS, withinPercentage(1));
    assertThat(number(result, "latency_ns.p95")).isCloseTo(4 * ONE_WAY_NS, withinPercentage(1));
  }

  @Test
  void aWindowThatNoHeapHoldsIsRefused() {
    String wide = "[" + String.join(", ", Collections.nCopies(256, READ)) + "]";
    assertThatThrownBy(() -> run(wide, ".depth=80000", ".messages_per_qp=80000"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("workloads.w.depth", "past the limit of 20000000");
    assertThat(run(wide, ".depth=80000", ".messages_per_qp=2").outcome())
        .isEqualTo(Outcome.COMPLETED);
  }

  /** An M/M/1 queue at half load has a mean time of twice its service time. */
  @Test
  void anOpenLoopWithDrawnServiceTimesIsAQueue() {
    Result result =
        run(
            "CALL, {'by':'callee','compute':{'distribution':'exponential','mean':'1ms','max':'1s'}}, ANSWER",
            ".depth=128",
            ".messages_per_qp=8000",
            ".arrival={'process':'poisson','rate':'500/s'}",
            "time_limit=100s");
    assertThat(number(result, "latency_ns.mean")).isCloseTo(2e6, withinPercentage(10));
    assertThat(text(result, "bottleneck.resource")).isEqualTo("offered_load");
  }

  /**
   * One at a time, each takes over 1 ms, so at most 1,000 of those offered each second are carried.
   */
  @ParameterizedTest
  @CsvSource({"900/s, offered_load", "1200/s, window", "1800/s, window"})
  void aBacklogThatKeepsGrowingIsNotBlamedOnTheOfferedLoad(String rate, String resource) {
    Result result =
        run(
            "CALL, {'by':'callee','wait':'1ms'}, ANSWER",
            ".depth=1",
            ".messages_per_qp=200",
            ".arrival={'rate':'" + rate + "'}");
    assertThat(text(result, "bottleneck.resource")).isEqualTo(resource);
    assertThat(text(result, "bottleneck.explanation"))
        .doesNotContain("offered_wait", "min_rnr_timer");
  }

  @Test
  void anRpcsQuickResponsesOvertakeItsSlowOnes() {
    Result result =
        Runs.run(
            ".op=rpc",
            ".size=64",
            ".depth=8",
            ".messages_per_qp=2000",
            ".rpc.backend_time={\"1ms\":8,\"10ms\":2}",
            ".rpc.service_time={\"max\":\"1us\"}");
    assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(number(result, "latency_ns.p50")).isCloseTo(1e6, withinPercentage(2));
    assertThat(number(result, "latency_ns.p90")).isCloseTo(10e6, withinPercentage(2));
    assertThat(number(result, "stages_ns.responder")).isCloseTo(2.8e6, withinPercentage(12));
  }

  @Test
  void aSmallSendQueueIsNamed() {
    Result result = far("READ", ".depth=64", ".messages_per_qp=256", ".qp.max_send_wr=1");
    assertThat(text(result, "bottleneck.explanation")).contains("qp.max_send_wr");
  }

  @Test
  void aCalleeWithoutReceivesStallsAndSaysSo() {
    Result result = run("CALL, ANSWER", ".receiver.depth=0");
    assertThat(result.outcome()).isEqualTo(Outcome.STALLED);
    assertThat(findings(result, "stall")).singleElement().asString().contains("receiver.depth");
  }

  @Test
  void aResultsScenarioRunsAsItStands() {
    Result result = Runs.shipped("nvmeof-mixed", ".duration=1ms");
    assertThat(
            Runner.run(ScenarioSource.parse(result.json().path("scenario").toString()).check())
                .json())
        .isEqualTo(result.json());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          steps[0]       | the caller does the first step | ANSWER
          steps[1]       | the callee cannot know         | READ, ANSWER
          steps[1]       | the callee cannot know         | {'op':'write','size':8}, {'by':'callee','compute':'1us'}
          steps[2]       | the caller cannot know         | CALL, {'by':'callee','compute':'1us'}, READ
          steps[1][0]    | cannot learn                   | CALL, [{'by':'callee','wait':'1us'}, ANSWER], READ
          steps[1].to    | no loopback                    | CALL, {'by':'callee','op':'write','to':'b','size':8}
          steps[0].to    | unknown host group             | {'op':'write','to':'replica','size':8}
          steps[1]       | needs to                       | {'op':'send','to':'c','size':8}, {'by':'c','op':'send','size':8}
          steps[1]       | none learns                    | {'op':'send','to':'c','size':8}, {'by':'c','wait':'1us'}
          steps[0]       | exactly one of                 | {'op':'read','size':8,'wait':'1us'}
          steps[0]       | needs a size                   | {'op':'read'}
          steps[0].op    | two steps                      | {'op':'rpc','size':8}
          steps[0][0]    | no deeper                      | [[READ]]
          steps          | could take no time             | {'wait':'0ns'}
          """)
  void aProtocolThatCannotWorkIsRefusedWithItsStep(String step, String cause, String steps) {
    assertThatThrownBy(() -> run(steps))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("operations.p." + step + ":", cause);
  }

  @Test
  void aStepIsOfferedOnlyTheOpsThatItTakes() {
    assertThatThrownBy(() -> run("{'op':'x','size':8}"))
        .hasMessageEndingWith(
            "the choices are write, write_imm, send, read, fetch_add, compare_swap");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "size=64",
        "op=read",
        "qp.type=ud",
        "signal_every=0",
        "cq.per=qp",
        "solicited=true",
        "registration=local_invalidate",
        "rpc.service_time=1us",
        "receiver.qp.sl=1",
        "eager_limit=8"
      })
  void aKeyThatItDoesNotReadIsRefused(String setting) {
    assertThatThrownBy(() -> run("READ", "." + setting))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("workloads.w." + setting.substring(0, 2), "with operations");
  }

  @Test
  void anOpThatTheDriverLacksIsRefusedWithItsStep() {
    assertThatThrownBy(
            () -> run("READ, {'op':'fetch_add'}", "hosts.a.adapter=bcm57414", "fabric.rate=25Gbps"))
        .hasMessageContainingAll("steps[1].op", "has no fetch_add");
  }

  @Test
  void aJavaWorkloadRecordsItsOwnOperations() {
    SimulationResult result =
        Simulation.fromJson("{\"hosts\": {\"a\": {\"adapter\": \"connectx-6\", \"count\": 2}}}")
            .withWorkload(
                "w",
                hosts -> {
                  JavaWorkload.Host host = hosts.one("a[0]");
                  host.start(
                      cpu -> {
                        long startPs = cpu.nowPs();
                        cpu.spend(4_000_000);
                        host.recordOperation("get", startPs, startPs + 1_000_000, cpu.nowPs());
                        return cpu.nowPs() < 40_000_000 ? Task.Next.AGAIN : Task.Next.DONE;
                      },
                      0);
                })
            .run();
    assertThat(result.number("workloads.w.operations.get.messages")).isEqualTo(10);
    assertThat(result.number("workloads.w.operations.get.mpps")).isEqualTo(0.25);
    assertThat(result.number("workloads.w.operations.get.latency_ns.p95")).isEqualTo(4000);
    assertThat(result.number("workloads.w.operations.get.steps_ns[1]")).isEqualTo(3000);
  }

  @Test
  void eachPartyNeedsOnlyItsOwnMemory() {
    assertThat(run("CALL, ANSWER", "hosts.a.gpus={}", ".memory={'from':'gpu'}").outcome())
        .isEqualTo(Outcome.COMPLETED);
    assertThatThrownBy(() -> run("CALL, ANSWER", "hosts.a.gpus={}", ".memory={'to':'gpu'}"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("workloads.w.memory: b has no GPU");
  }

  /** The request is inlined or not by where the caller's payload lies, whatever the callee has. */
  @ParameterizedTest
  @CsvSource({"local, gpu, true", "gpu, local, false"})
  void eachPartyInlinesFromItsOwnMemory(String from, String to, boolean inlines) {
    Result result =
        run(
            "CALL",
            "hosts.*.gpus={}",
            ".qp.max_inline_data=64",
            ".memory={'from':'" + from + "','to':'" + to + "'}");
    // A read across the bus takes longer than this.
    assertThat(number(result, "stages_ns.payload_dma") < 300).isEqualTo(inlines);
  }

  @Test
  void aCalleeCannotInlineFromAGpu() {
    assertThatThrownBy(
            () -> run("CALL, ANSWER", "hosts.b.gpus={}", ".memory={'to':'gpu'}", ".inline=true"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("a callee's lies in a GPU's memory");
  }

  /** mlx5 rounds three entries up to four, and all four requests are posted at once. */
  @Test
  void theWholeGrantedSendQueueIsUsed() {
    Result result = far("[READ, READ, READ, READ]", ".qp.max_send_wr=3");
    assertThat(number(result, "granted.max_send_wr")).isEqualTo(4);
    assertThat(number(result, "granted.cq_entries")).isGreaterThanOrEqualTo(4);
    assertThat(number(result, "latency_ns.max")).isLessThan(1.01 * 2 * ONE_WAY_NS);
  }

  /**
   * The link back to the caller is the limit: an answer is eight packets of 1024 bytes, each with
   * 26 of headers, on a link that carries 8 Gb/s of data, less 1% and the ACK of the request.
   */
  @Test
  void requestsThatRunAheadOfTheirAnswersLeaveASteadyRateAsItIs() {
    Result result =
        run(
            "{'op':'send','size':4096}, {'by':'callee','op':'send','size':8192}",
            "fabric={'layer':'ib','rate':'10Gbps','mtu':1024}",
            ".depth=16",
            ".messages_per_qp=64",
            ".warmup=125us");
    assertThat(number(result, "mpps")).isCloseTo(1e3 * 0.99 / (8 * 1050), withinPercentage(2));
  }

  private static Result far(String steps, String... settings) {
    return run(
        steps,
        Stream.concat(Stream.of("fabric.link_delay=500us"), Stream.of(settings))
            .toArray(String[]::new));
  }

  private static Result run(String steps, String... settings) {
    return Runs.run(
        Stream.concat(
                Stream.of(
                    "hosts.c={'adapter':'connectx-6','count':2}",
                    ".depth=1",
                    ".messages_per_qp=5",
                    ".operations={'p':{'steps':[" + steps + "]}}"),
                Stream.of(settings))
            .map(
                each ->
                    each.replace("READ", READ)
                        .replace("CALL", CALL)
                        .replace("ANSWER", ANSWER)
                        .replace('\'', '"'))
            .toArray(String[]::new));
  }
}

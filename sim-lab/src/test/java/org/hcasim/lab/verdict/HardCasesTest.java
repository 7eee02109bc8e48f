package org.hcasim.lab.verdict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.io.Resources;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.Runs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs whose limit is easily mistaken for another. Each verdict's advice is followed. */
class HardCasesTest {
  /** 128 KiB in 3 us and a translation's 3 us are 170 Gb/s, whichever end reads the payload. */
  @ParameterizedTest
  @CsvSource({"write, 1, 64, prefill", "write, 16, 1, prefill", "read, 4, 16, decode"})
  void aTransmitBufferThatDoesNotCoverTheBusIsTheLimit(
      String op, int qps, int depth, String reader) {
    ScenarioSource source =
        hard(
            "kv-cache",
            "workloads.kv.op=" + op,
            "workloads.kv.qps=" + qps,
            "workloads.kv.depth=" + depth,
            "workloads.kv.messages_per_qp=" + 400 / qps);
    Result result = run(source);

    assertThat(Runs.text(result, "bottleneck.resource")).isEqualTo("buffer");
    assertThat(explanation(result))
        .contains("raise hosts." + reader + ".adapter.transmit_buffer to 1MiB");
    assertThat(gbps(follow(source, result))).isGreaterThan(1.1 * gbps(result));
  }

  @Test
  void aSlowBusThatFillsTheTransmitBufferIsTheLimitItself() {
    Result result = Runs.run(".size=64KiB", "hosts.a.pcie.lanes=2");

    assertThat(Runs.text(result, "bottleneck.resource")).isEqualTo("bus");
    assertThat(result.find("workloads.w.bottleneck.utilization.buffer")).isNull();
  }

  /** 100 Gb/s drain 10 MB in the 800 us that a resume takes to bring more. */
  @Test
  void pfcThresholdsMustCoverTheCable() {
    ScenarioSource source = hard("long-haul");
    Result result = run(source);

    assertThat(Runs.text(result, "bottleneck.where")).isEqualTo("east -> west");
    assertThat(explanation(result))
        .contains("raise fabric.pfc.xoff to 16MiB")
        .doesNotContain("fabric.rate");
    assertThat(Runs.findings(result, "warning"))
        .singleElement()
        .asString()
        .contains("west -> b reached 30,");
    assertThat(gbps(follow(source, result))).isCloseTo(98, within(1.0));
  }

  @Test
  void soMustThoseOfAnAdapterAtTheEndOfALongCable() {
    ScenarioSource source =
        hard(
            "long-haul",
            "fabric={'layer': 'roce', 'topology': 'direct', 'link_delay': '50us'}",
            "hosts.b.pcie.lanes=4",
            "workloads.x.depth=16",
            "workloads.x.duration=5ms",
            "workloads.x.warmup=1ms");
    Result result = run(source);

    assertThat(explanation(result)).contains("fabric.pfc.xoff", "hosts.b.adapter.receive_buffer");
    assertThat(gbps(follow(source, result))).isGreaterThan(1.1 * gbps(result));
  }

  @Test
  void aHostThatStoodStillIsNotToldToPostMore() {
    ScenarioSource source =
        Runs.source(List.of("faults=[{'at': '20us', 'host': 'a', 'duration': '1ms'}]"));
    Result result = run(source);

    assertThat(explanation(result)).contains("faults[0] stopped them").doesNotContain("depth");
    assertThat(gbps(follow(source, result))).isGreaterThan(10 * gbps(result));
  }

  @Test
  void oneRanksTimeoutHoldsUpTheWholeRing() {
    ScenarioSource source =
        hard("flap", "workloads.c.size=4MiB", "faults[0].at=150us", "faults[1].at=1150us");
    Result result = run(source);
    Remedy sooner = verdict(result).remedies().get(1);

    assertThat(Runs.text(result, "bottleneck.resource")).isEqualTo("retransmit");
    assertThat(explanation(result)).contains("1 timeout", "took the link node[2] down at 150 us");
    assertThat(sooner.changes("workloads.c.qp.timeout")).isTrue();
    assertThat(gbps(follow(source, sooner))).isGreaterThan(10 * gbps(result));
  }

  @Test
  void aSlowedLinkIsNamedWithItsFault() {
    ScenarioSource source =
        hard(
            "flap",
            "workloads.c.size=4MiB",
            "faults=[{\"at\": \"10us\", \"link\": \"node[2]\", \"action\": \"slow\", \"rate\": \"25Gbps\"}]");
    Result result = run(source);

    assertThat(explanation(result))
        .contains("node[2]", "faults[0] slowed it to 25Gbps")
        .doesNotContain("fabric.rate");
    assertThat(gbps(follow(source, result))).isGreaterThan(5 * gbps(result));
  }

  /** Each port carries 196 Gb/s of payload. */
  @ParameterizedTest
  @CsvSource({"ports_per_adapter, 2", "adapters_per_host, 8"})
  void idlePortsComeBeforeFasterOnes(String key, int ports) {
    ScenarioSource source =
        hard(
            "bond",
            "hosts.*.ports_per_adapter=1",
            "hosts.*." + key + "=" + ports,
            "workloads.kv.messages_per_qp=10");
    Result result = run(source);

    assertThat(explanation(result)).contains("idle; raise workloads.kv.qps to " + ports);
    assertThat(gbps(follow(source, result))).isCloseTo(196.0 * ports, within(4.0 * ports));
  }

  @ParameterizedTest
  @CsvSource({
    "post-list-advice, 'post_list to 4, with depth'",
    "depth-advice, receiver.depth",
    "thread-depth-advice, fabric.rate"
  })
  void adviceNamesEveryKeyThatMustMove(String name, String named) {
    Result result = run(hard(name));

    assertThat(explanation(result)).contains(named);
    assertThat(gbps(follow(hard(name), result))).isGreaterThan(1.2 * gbps(result));
  }

  @Test
  void threadsThatShareAQpAreBoundByItsDepth() {
    ScenarioSource source = hard("thread-depth-advice", "fabric.link_delay=5us");
    Result result = run(source);

    assertThat(explanation(result)).contains("raise workloads.w0.depth");
    assertThat(gbps(follow(source, result))).isGreaterThan(1.5 * gbps(result));
  }

  @Test
  void twoBusesThatAreBothFullAreWidenedTogether() {
    ScenarioSource source = Runs.source(List.of(".size=64KiB", "hosts.*.pcie.lanes=2"));
    Result result = run(source);

    assertThat(gbps(follow(source, result))).isGreaterThan(1.03 * gbps(result));
  }

  @Test
  void aSignalIntervalAboveTheQueueIsNamed() {
    Result result = run(hard("small-send-queue"));

    assertThat(Runs.findings(result, "failure"))
        .singleElement()
        .asString()
        .contains("signal_every is 5, above the queue's size")
        .doesNotContain("inline");
    assertThat(follow(hard("small-send-queue"), result).outcome()).isEqualTo(Outcome.COMPLETED);
  }

  @Test
  void aRunThatCannotForetellAChangeNamesNoValues() {
    Result few = Runs.run(".depth=1", ".messages_per_qp=5");
    Result lossy = Runs.run(".depth=1", ".messages_per_qp=40", "fabric.loss=0.001");

    assertThat(explanation(few))
        .contains("too short", "hcasim advise")
        .endsWith("raise workloads.w.messages_per_qp to 40.")
        .doesNotContain("w.depth");
    assertThat(explanation(lossy)).contains("which packets are lost").doesNotContain("raise");
  }

  @Test
  void aWorkloadOnOtherHostsIsNoReasonToWithholdValues() {
    String scenario =
        """
        {"hosts": {"n": {"count": 4, "adapter": "connectx-5", "pcie": {"lanes": 2}}},
         "workloads": {"w": {"from": "n[0]", "to": "n[1]", "depth": 16, "messages_per_qp": 200},
                       "x": {"from": "n[2]", "to": "n[%d]", "messages_per_qp": 200}}}
        """;

    assertThat(explanation(run(ScenarioSource.parse(scenario.formatted(3)))))
        .contains("raise hosts.n.pcie.lanes to 4");
    assertThat(explanation(run(ScenarioSource.parse(scenario.formatted(1)))))
        .contains("Other workloads may use it too");
  }

  /** The sender puts 18 Gb/s into a receiver whose memory takes 5. */
  @Test
  void aRateThatOnlyBuffersSustainAsksForALongerRun() {
    Doubt doubt = verdict(run(hard("receiver-outrun-under-dcqcn"))).doubt().orElseThrow();

    assertThat(doubt.reason()).contains("Switch buffers hold");
    assertThat(doubt.longerRun().orElseThrow().changes("workloads.w0.duration")).isTrue();
  }

  @Test
  void aLongerRunIsNotPromisedToGainOnOneBurst() {
    Result burst = Runs.run(".depth=64", ".messages_per_qp=40", "fabric.link_delay=50us");

    assertThat(verdict(burst).remedies()).isEmpty();
    assertThat(explanation(burst))
        .contains("One burst", "raise workloads.w.messages_per_qp to 320");
  }

  /** The main key alone gains nothing, or ends the run, so the advice must name the other too. */
  @ParameterizedTest
  @CsvSource({
    "ud-outruns-an-uplink, fabric.oversubscription",
    "more-qps-outgrow-the-cache, hosts.b.adapter.context_cache",
    "window-behind-a-fence, workloads.w0.fence",
    "window-at-a-nearly-full-bus, hosts.*.pcie.pcix_clock",
    "other-bus-is-nearly-as-full, hosts.b.pcie.pcix_clock",
    "rnr-waits-at-a-full-bus, hosts.a.pcie.lanes",
    "rnr-naks-hide-reordering, workloads.w0.qp.retransmit|hosts.b.pcie.lanes",
    "buffer-behind-a-busy-bus, hosts.b.pcie.lanes",
    "faster-neighbour-fills-the-bus, hosts.a.pcie.lanes",
    "relieved-thread-falls-asleep, workloads.w0.*completion",
    "faster-link-ends-in-the-warm-up, workloads.w0.warmup",
    "sleeping-receiver-runs-dry, workloads.w0.receiver.depth",
    "ud-calls-outnumber-receives, workloads.w0.receiver.depth",
    "uc-ring-on-many-paths, fabric.routing",
    "rnr-waits-behind-a-timeout, workloads.w0.receiver.depth",
    "last-completion-is-moderated, workloads.w0.*completion",
    "atomics-of-a-qp-queue, workloads.w0.qps",
    "neighbour-calls-on-uc, workloads.w2.*",
    "responder-serves-fewer-reads, workloads.w0.receiver.qp.max_dest_rd_atomic",
    "larger-ring-passes-the-time-limit, time_limit",
    "one-path-is-a-slowed-one, faults.*",
    "faster-send-precedes-the-receives, workloads.w0.receiver.start",
    "faster-neighbour-fills-the-adapter, hosts.b.adapter.clock",
    "threads-wait-after-each-list, workloads.w0.(depth|.*completion)",
    "added-threads-fall-asleep, workloads.w0.*completion",
    "neighbour-has-no-retries, workloads.w[12].qp.retry_cnt"
  })
  void adviceGainsOnlyWithTheKeysThatAreJoinedToIt(String name, String joined) {
    ScenarioSource source = hard("joint/" + name);
    Result result = run(source);
    Remedy advice = verdict(result).remedies().get(0);
    Remedy alone =
        new Remedy(
            advice.kind(),
            advice.changes().stream().filter(each -> !each.path().matches(joined)).toList(),
            "");

    assertThat(gain(result, follow(source, advice))).isGreaterThan(1.05);
    assertThat(gain(result, follow(source, alone))).isLessThan(1.01);
  }

  /** Single posts are pushed with their doorbell. Lists would wait for fetches of 2 us each. */
  @Test
  void listsAreNotAdvisedFirstWhereTheirFetchesWouldFallBehind() {
    ScenarioSource source = hard("lists-wait-for-fetches");
    Result result = run(source);

    assertThat(explanation(result)).contains("ringing doorbells; raise workloads.w0.threads");
    assertThat(gain(result, follow(source, result))).isGreaterThan(1.5);
    assertThat(gain(result, run(source.with("workloads.w0.post_list", "4")))).isLessThan(1);
  }

  @Test
  void aReceiverThatNeverRunsOutOfReceivesIsNotTheLimit() {
    ScenarioSource busy = hard("busy-receiver-without-naks");
    Result result = run(busy);

    assertThat(verdict(result).limit().resource()).isEqualTo(Resource.WINDOW);
    assertThat(gain(result, follow(busy, result))).isGreaterThan(1.2);
    assertThat(verdict(run(hard("stopped-receiver-without-naks"))).limit().resource())
        .isEqualTo(Resource.WINDOW);
  }

  /** Each message of 8 bytes lies in its CQE, so no payload crosses the link. */
  @Test
  void completionsAloneCanFillAnUpstreamLink() {
    ScenarioSource source = hard("cqes-fill-the-upstream-link");
    Result result = run(source);

    assertThat(explanation(result)).startsWith("The upstream link of a PCIe switch in a");
    assertThat(gain(result, follow(source, result))).isGreaterThan(1.1);
  }

  /** It offers 0.61 M reads a second, and carries 0.33 M. */
  @Test
  void anOpenLoopWhoseBacklogIsInItsSendQueueDoesNotKeepUp() {
    ScenarioSource source = hard("backlog-in-a-deep-window");
    Result result = run(source);

    assertThat(verdict(result).limit().resource()).isEqualTo(Resource.READ_LIMIT);
    assertThat(gain(result, follow(source, result))).isGreaterThan(1.05);
  }

  /** Both flows end at one host, whose own link carries all that the colliding one does. */
  @Test
  void flowsThatMustMeetAnywayAreNoCollision() {
    ScenarioSource source = hard("collision-before-an-incast");
    Result result = run(source);

    assertThat(explanation(result)).startsWith("Several senders compete");
    assertThat(gain(result, follow(source, result))).isGreaterThan(1.05);
    assertThat(
            gain(
                result,
                run(
                    source.withAll(
                        List.of(
                            "fabric.routing=adaptive", "workloads.w0.qp.retransmit=selective")))))
        .isLessThan(1.01);
  }

  /** Four receives for each message in flight would be 4,608, and a QP of Thor 2 holds 4,351. */
  @Test
  void adviceAsksForNoMoreReceivesThanAQpHolds() {
    ScenarioSource source = hard("receives-outgrow-the-adapter");
    Result result = run(source);

    assertThat(gain(result, follow(source, result))).isGreaterThan(1.01);
  }

  /** It offers 5 Gb/s, and its only burst goes out at 9. */
  @Test
  void anOpenLoopThatCarriesItsLoadIsNotPromisedMore() {
    Result result = run(hard("one-burst-of-an-open-loop"));

    assertThat(verdict(result).remedies()).isEmpty();
    assertThat(explanation(result))
        .contains("about the load that is offered", "messages_per_qp to 128");
  }

  /** The ratio of the first workload's rates; 0 if the changed run shows none. */
  private static double gain(Result before, Result after) {
    String rate =
        before.number("workloads.w0.bytes") == 0 ? "workloads.w0.mpps" : "workloads.w0.gbps";
    return after.outcome() == Outcome.COMPLETED && after.number("workloads.w0.messages") > 0
        ? after.number(rate) / before.number(rate)
        : 0;
  }

  private static ScenarioSource hard(String name, String... settings) {
    URL file = Resources.getResource(HardCasesTest.class, name + ".json");
    return ScenarioSource.read(Path.of(URI.create(file.toString()))).withAll(List.of(settings));
  }

  private static Result run(ScenarioSource source) {
    return Runner.run(source.check());
  }

  private static Verdict verdict(Result result) {
    return result.verdicts().values().iterator().next();
  }

  private static Result follow(ScenarioSource source, Result result) {
    return follow(source, verdict(result).remedies().get(0));
  }

  private static Result follow(ScenarioSource source, Remedy remedy) {
    return run(
        source.withAll(
            remedy.changes().stream().map(each -> each.path() + "=" + each.value()).toList()));
  }

  private static String explanation(Result result) {
    return Runs.text(result, "bottleneck.explanation");
  }

  private static double gbps(Result result) {
    return Runs.number(result, "gbps");
  }
}

package org.hcasim.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.core.RandomStreams;
import org.hcasim.core.Time;
import org.hcasim.fabric.Rig.Flow;
import org.hcasim.fabric.congestion.EcnMarker;
import org.hcasim.fabric.congestion.RateLimiter;
import org.hcasim.fabric.link.Packet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DcqcnTest {
  private static final double WIRE_BITS = 4178 * 8;

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 16})
  void longFlowsShareALinkFairlyAndFillIt(int senders) {
    Rig rig = new Rig(senders + 1, "{'congestion_control': 'dcqcn', 'link_delay': '1us'}");
    List<Flow> flows =
        IntStream.rangeClosed(1, senders)
            .mapToObj(source -> rig.flow(source, 0, Long.MAX_VALUE))
            .toList();
    rig.runUntil(2 * Time.MS);
    long earlyPauses = rig.fabric.counters().pauses();
    rig.runUntil(30 * Time.MS);
    double sum = flows.stream().mapToDouble(Flow::gbps).sum();
    double squares = flows.stream().mapToDouble(flow -> flow.gbps() * flow.gbps()).sum();
    assertThat(sum * sum / (senders * squares)).isGreaterThanOrEqualTo(0.95);
    assertThat(sum).isGreaterThan(90);
    assertThat(rig.fabric.counters().pauses())
        .as("marks, not pauses, hold the senders back")
        .isEqualTo(earlyPauses);
  }

  @ParameterizedTest
  @CsvSource({"10000, 0", "20000, 0.05", "50000, 0.2", "50001, 1"})
  void marksFollowTheRamp(long queuedBytes, double share) {
    EcnMarker marker = new EcnMarker(10_000, 50_000, 0.2);
    UniformRandomProvider random = new RandomStreams(1).stream("marks");
    int marks = 0;
    for (int i = 0; i < 100_000; i++) {
      marks += marker.marks(new Probe(0, 4096), queuedBytes, random) ? 1 : 0;
    }
    assertThat(marks / 1e5).isCloseTo(share, withinPercentage(4));
  }

  @Test
  void onlyDataIsMarkedAndOnlyOnce() {
    EcnMarker marker = new EcnMarker(0, 1, 1);
    UniformRandomProvider random = new RandomStreams(1).stream("marks");
    Probe packet = new Probe(0, 4096);

    for (Packet.Kind kind : Packet.Kind.values()) {
      packet.kind = kind;
      assertThat(marker.marks(packet, 2, random))
          .as("%s", kind)
          .isEqualTo(kind == Packet.Kind.DATA);
    }
    packet.kind = Packet.Kind.DATA;
    packet.congestionMarked = true;
    assertThat(marker.marks(packet, 2, random)).isFalse();
  }

  @Test
  void aVictimsMarksAreTracedToTheIncast() {
    Rig rig =
        new Rig(
            12,
            "{'congestion_control': 'dcqcn', 'link_delay': '1us', 'topology': 'leaf_spine', 'hosts_per_leaf': 6, 'spines': 1, 'uplink_rate': '800Gbps'}");
    IntStream.rangeClosed(1, 5).forEach(source -> rig.flow(source, 6, 3000));
    rig.flow(0, 7, 3000);
    rig.engine.run();
    assertThat(rig.fabric.marking(0, 7, 0, 0).orElseThrow().root().link())
        .isEqualTo("leaf1 -> node[6]");
    assertThat(rig.fabric.marking(7, 0, 0, 0)).isEmpty();
  }

  @Test
  void aCnpPassesTheQueueOnItsWayBack() {
    Rig rig =
        new Rig(
            6,
            "{'congestion_control': 'dcqcn', 'link_delay': '1us', 'buffer': '4MiB', 'pfc': {'xoff': '2MiB'},"
                + " 'ecn': {'kmin': '500KB', 'kmax': '600KB'}}");
    Flow flow = rig.flow(1, 0, 1000);
    rig.flow(2, 0, 1000);
    IntStream.of(3, 4).forEach(source -> rig.flow(source, 1, 1000));
    rig.engine.run();
    assertThat(flow.slowestCnpPs)
        .as("two cables and the packet on the wire, where 500 KB take 40 us")
        .isBetween(2 * Time.US, 4 * Time.US);
  }

  @Test
  void aGapThatSpansAnIncreaseEndsWithIt() {
    Rig rig = new Rig(2, "{'congestion_control': 'dcqcn'}");
    RateLimiter limiter = rig.hosts.get(0).port.newRateLimiter();
    for (int i = 0; i < 40; i++) {
      rig.scheduler.schedule(unused -> limiter.cnpReceived(), 0, 4L * i * Time.US);
    }
    rig.scheduler.schedule(unused -> limiter.sent(new Probe(1, 4096)), 0, 200 * Time.US);
    rig.engine.run();
    assertThat(limiter.nextSendPs())
        .as("300 us after the last cut, not 33 ms at 1 Mb/s")
        .isEqualTo(456 * Time.US);
  }

  /** Figure 7 of the paper, with one fast recovery. Two packets fill the byte counter. */
  @Test
  void theByteCounterRaisesTheRateAndHyperIncreaseWaitsForBothCounts() {
    Rig rig =
        new Rig(
            2,
            "{'congestion_control': 'dcqcn', 'dcqcn': {'byte_counter': 8000, 'g': 0, 'clamp_target': true,"
                + " 'additive_increase': '1Gbps', 'hyper_increase': '10Gbps'}}");
    RateLimiter limiter = rig.hosts.get(0).port.newRateLimiter();
    limiter.cnpReceived();
    advanceTo(rig, 10);
    limiter.cnpReceived();
    double kept = 1 - 1023.0 / 2048;
    double target = 100e9 * kept;
    double rate = target * kept;
    // A fast recovery and then additive increases, since the timer has not run out yet.
    for (double step : new double[] {0, 1e9, 1e9, 1e9}) {
      target += step;
      rate = (rate + target) / 2;
      assertThat(rateAfterTwoPackets(rig, limiter)).isCloseTo(rate, withinPercentage(0.001));
    }
    advanceTo(rig, 10 + 2 * 300);
    // The timer's first two are additive too, and then both counts are past the fast recovery.
    for (double step : new double[] {1e9, 1e9, 10e9}) {
      target += step;
      rate = (rate + target) / 2;
    }
    assertThat(rateAfterTwoPackets(rig, limiter)).isCloseTo(rate, withinPercentage(0.001));
  }

  @Test
  void aCutAfterAnIncreaseByBytesTakesTheRateAsItsTarget() {
    Rig rig =
        new Rig(2, "{'congestion_control': 'dcqcn', 'dcqcn': {'byte_counter': 8000, 'g': 0}}");
    RateLimiter limiter = rig.hosts.get(0).port.newRateLimiter();
    double kept = 1 - 1023.0 / 2048;
    double recovered = (100e9 * kept + 100e9) / 2;

    limiter.cnpReceived();
    assertThat(rateAfterTwoPackets(rig, limiter)).isCloseTo(recovered, withinPercentage(0.001));
    advanceTo(rig, 10);
    limiter.cnpReceived();

    assertThat(rateAfterTwoPackets(rig, limiter))
        .isCloseTo((recovered * kept + recovered) / 2, withinPercentage(0.001));
  }

  private static void advanceTo(Rig rig, long us) {
    rig.scheduler.schedule(unused -> {}, 0, us * Time.US);
    rig.engine.run();
  }

  private static double rateAfterTwoPackets(Rig rig, RateLimiter limiter) {
    limiter.sent(new Probe(1, 4096));
    limiter.sent(new Probe(1, 4096));
    return WIRE_BITS * Time.S / (limiter.nextSendPs() - rig.scheduler.nowPs());
  }

  /** Steps the three timers of the published algorithm a microsecond at a time, for comparison. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void catchingUpGivesTheRatesThatPeriodicTimersWould(boolean clamp) {
    Rig rig =
        new Rig(
            2,
            "{'congestion_control': 'dcqcn', 'dcqcn': {'min_rate': '1Gbps', 'clamp_target': "
                + clamp
                + "}}");
    RateLimiter limiter = rig.hosts.get(0).port.newRateLimiter();
    Random random = new Random(3);
    double gain = 5.0 / 1024;
    double alpha = 1023.0 / 1024;
    double rate = 100e9;
    double target = rate;
    int increases = 0;
    int increaseUs = -1;
    boolean cnpForAlpha = false;
    boolean cnpForCut = false;
    int earliestCutUs = 0;
    int hyperIncreases = 0;
    for (int us = 0; us < 40_000; us++) {
      if (us > 0) {
        alpha = (1 - gain) * alpha + (cnpForAlpha ? gain : 0);
      }
      if (us == increaseUs) {
        hyperIncreases += increases > 1 ? 1 : 0;
        target = Math.min(100e9, target + (increases == 0 ? 0 : increases == 1 ? 5e6 : 50e6));
        rate = (rate + target) / 2;
        increases++;
        increaseUs += 300;
      }
      rig.scheduler.schedule(unused -> {}, 0, us * Time.US);
      rig.engine.run();
      boolean cutIsDue = cnpForCut && us == earliestCutUs;
      boolean cnp = us == 0 || random.nextInt(us % 5000 < 100 ? 10 : 900) == 0;
      cnpForAlpha = cnp && us > 0;
      if (cnp) {
        limiter.cnpReceived();
      }
      if (cutIsDue || (cnp && us >= earliestCutUs)) {
        target = clamp || increases > 0 ? rate : target;
        rate = Math.max(1e9, rate * (1 - alpha / 2));
        increases = 0;
        increaseUs = us + 300;
        earliestCutUs = us + 4;
        cnpForCut = cutIsDue && cnp;
      } else {
        cnpForCut |= cnp;
      }
      if (us % 97 == 0 && increaseUs - us > WIRE_BITS / rate * 1e6) {
        limiter.sent(new Probe(1, 4096));
        assertThat((double) (limiter.nextSendPs() - us * Time.US))
            .isCloseTo(WIRE_BITS / rate * Time.S, withinPercentage(0.001));
      }
    }
    assertThat(hyperIncreases).isGreaterThan(10);
  }
}

package org.hcasim.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hcasim.core.Finding.Kind;
import org.hcasim.core.Time;
import org.hcasim.fabric.Rig.Flow;
import org.hcasim.fabric.link.PfcFlowControl;
import org.hcasim.fabric.report.Congestion;
import org.hcasim.fabric.report.Congestion.Cause;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlowControlTest {
  @ParameterizedTest
  @CsvSource({"131072, 50, 31", "131072, 500, 31", "65536, 10, 15", "8320, 1, 2", "8319, 1, 1"})
  void aLongLinkCarriesTheWholePacketsThatFitItsCreditsEachRoundTrip(
      int bufferBytes, int delayUs, int packets) {
    Rig rig =
        new Rig(
            2,
            "{'layer': 'ib', 'link_overhead': 0, 'topology': 'direct', 'buffer': "
                + bufferBytes
                + ", 'link_delay': '"
                + delayUs
                + "us'}");
    Flow flow = rig.flow(0, 1, 31_000);
    rig.engine.run();
    assertThat(flow.gbps())
        .isCloseTo(packets * 4096 * 8 / (2000.0 * delayUs + 4122 * 0.08), withinPercentage(0.2));
    assertThat(rig.fabric.congestion(0, 1, 0, 0).cause()).isEqualTo(Cause.CREDITS);
    assertThat(rig.fabric.counters().creditStallNs() + rig.fabric.portLoad(0).busyNs())
        .isCloseTo(Time.toNs(flow.lastDeliveryPs), withinPercentage(0.2));
  }

  @Test
  void underPfcALongLinkIsLimitedByTheWindowAlone() {
    Rig rig = new Rig(2, "{'topology': 'direct', 'link_delay': '500us'}");
    Flow flow = rig.flow(0, 1, 64_000);
    flow.window = 64;
    rig.engine.run();
    assertThat(flow.gbps()).isCloseTo(64 * 4096 * 8 / (1e6 + 4178 * 0.08), withinPercentage(0.2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ib", "roce"})
  void aSlowReceiverPushesBackToTheSender(String layer) {
    Rig rig = new Rig(2, "{'layer': '" + layer + "'}");
    rig.hosts.get(1).drainBitsPerSecond = 25e9;
    Flow flow = rig.flow(0, 1, 20_000);
    rig.engine.run();
    assertThat(flow.gbps()).isCloseTo(25, withinPercentage(0.5));
    assertThat(flow.dropped).isZero();
    assertThat(rig.fabric.portLoad(0).blockedNs() / Time.toNs(flow.lastDeliveryPs))
        .isCloseTo(0.75, withinPercentage(3));
    Congestion congestion = rig.fabric.congestion(0, 1, 0, 0);
    assertThat(congestion.cause()).isEqualTo(Cause.RECEIVER);
    assertThat(congestion.root().link()).isEqualTo("switch -> node[1]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'link_delay': '500us'",
        "'buffer': '64KiB', 'link_delay': '1us'",
        "'buffer': '16KiB', 'link_delay': '5us'"
      })
  void theDefaultHeadroomIsEnoughForTheCable(String keys) {
    Rig rig = incast("{" + keys + "}");
    assertThat(rig.fabric.counters().pauses()).isPositive();
    assertThat(rig.fabric.counters().drops()).isZero();
    // Only the long cable's headroom holds megabytes, and the one warning says so.
    assertThat(rig.findings(Kind.WARNING))
        .hasSize(keys.contains("500us") ? 1 : 0)
        .allMatch(text -> text.contains("goes on sending for a round trip"));
  }

  @Test
  void aDirectCableNeedsNoHeadroomForASwitch() {
    String direct = "{'layer': 'roce', 'topology': 'direct', 'buffer': '64KiB'";
    assertThat(new Rig(2, direct + ", 'switch_delay': '1us'}").config.link().flowControl())
        .isInstanceOf(PfcFlowControl.class)
        .isEqualTo(new Rig(2, direct + "}").config.link().flowControl());
  }

  @Test
  void tooLittleHeadroomDropsAndSaysSo() {
    Rig rig = incast("{'link_delay': '5us', 'buffer': '64KiB', 'pfc': {'xoff': '60KiB'}}");
    assertThat(rig.fabric.report().dropsByCause().buffer()).isPositive();
    assertThat(rig.findings(Kind.WARNING)).hasSize(2).allMatch(text -> text.contains("headroom"));
  }

  @Test
  void withoutFlowControlWhatExceedsTheLinkIsDropped() {
    Rig rig = incast("{'flow_control': 'none', 'buffer': '32KiB'}");
    assertThat(rig.fabric.counters().pauses()).isZero();
    assertThat((double) rig.fabric.counters().drops()).isCloseTo(7 * 4000, withinPercentage(1));
    assertThat(rig.fabric.report().deepestQueues().get(0).peakBytes())
        .as("seven frames from each of eight ports")
        .isEqualTo(8 * 7 * 4158);
    assertThat(rig.fabric.congestion(1, 0, 0, 0).shared()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ib", "roce"})
  void aVictimIsTracedToALinkThatItDoesNotUseAndEscapesOnAnotherLane(String layer) {
    double[] gbps = new double[2];
    for (int serviceLevel = 0; serviceLevel < 2; serviceLevel++) {
      Rig rig =
          new Rig(
              12,
              "{'layer': '"
                  + layer
                  + "', 'topology': 'leaf_spine', 'hosts_per_leaf': 6, 'spines': 1, 'uplink_rate': '400Gbps'}");
      IntStream.rangeClosed(1, 5).forEach(source -> rig.flow(source, 6, 100_000));
      Flow victim = rig.flow(0, 7, 100_000);
      victim.serviceLevel = serviceLevel;
      rig.runUntil(4 * Time.MS);
      gbps[serviceLevel] = victim.gbps();
      Congestion congestion = rig.fabric.congestion(0, 7, 0, serviceLevel);
      assertThat(congestion.root().link())
          .isEqualTo(serviceLevel == 0 ? "leaf1 -> node[6]" : "node[0] -> leaf0");
      assertThat(congestion.onPath()).isEqualTo(serviceLevel == 1);
      assertThat(rig.fabric.deadlock()).isEmpty();
    }
    assertThat(gbps[0])
        .as("held to the rate of each of the five")
        .isCloseTo(98 / 5.0, withinPercentage(10));
    assertThat(gbps[1]).isGreaterThan(95);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ib", "roce"})
  void aRingDeadlocksAndItsCycleIsNamed(String layer) {
    Rig rig = ring(layer, List.of(0, 0, 0, 0, 0));
    assertThat(rig.fabric.deadlock().orElseThrow().switches())
        .containsExactly("s0", "s1", "s2", "s3", "s4");
    assertThat(rig.findings(Kind.STALL))
        .singleElement()
        .asString()
        .contains("s0 -> s1 -> s2 -> s3 -> s4 -> s0");
    assertThat(rig.leaks()).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ib", "roce"})
  void oneFlowOnAnotherLaneBreaksTheCycle(String layer) {
    Rig rig = ring(layer, List.of(0, 0, 1, 0, 0));
    assertThat(rig.fabric.deadlock()).isEmpty();
    assertThat(rig.fabric.counters().dataPackets()).isEqualTo(25_000);
  }

  private static Rig incast(String json) {
    Rig rig = new Rig(9, json);
    IntStream.rangeClosed(1, 8).forEach(source -> rig.flow(source, 0, 4000));
    rig.engine.run();
    assertThat(rig.leaks()).isEmpty();
    return rig;
  }

  /** Five switches in a ring; each one's host sends two switches on. */
  private static Rig ring(String layer, List<Integer> serviceLevels) {
    String links =
        IntStream.range(0, 5)
            .mapToObj(
                i ->
                    "{'from': 'node[%d]', 'to': 's%d'}, {'from': 's%d', 'to': 's%d', 'rate': '25Gbps'}"
                        .formatted(i, i, i, (i + 1) % 5))
            .collect(Collectors.joining(", "));
    Rig rig =
        new Rig(5, "{'layer': '" + layer + "', 'topology': 'links', 'links': [" + links + "]}");
    for (int i = 0; i < 5; i++) {
      rig.flow(i, (i + 2) % 5, 5000).serviceLevel = serviceLevels.get(i);
    }
    rig.engine.run();
    return rig;
  }
}

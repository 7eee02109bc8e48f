package org.hcasim.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Time;
import org.hcasim.fabric.Rig.Flow;
import org.hcasim.fabric.report.Sample;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinkTimingTest {
  /** 4,178 bytes at 100 Gb/s. */
  private static final long PACKET_PS = 334_240;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'mtu': 1024                                          | 100    | 1106
          'ethernet_mtu': 1500                                 | 100    | 1106
          'ethernet_mtu': 4191                                 | 100    | 2130
          'ethernet_mtu': 4192                                 | 100    | 4178
          'extra_header': 20                                   | 100    | 4198
          'layer': 'ib', 'link_overhead': 0, 'rate': 'SDR'     | 8      | 4122
          'layer': 'ib', 'link_overhead': 0, 'rate': '40Gbps'  | 32     | 4122
          'layer': 'ib', 'link_overhead': 0, 'rate': 'FDR10'   | 40     | 4122
          'layer': 'ib', 'link_overhead': 0, 'rate': 'FDR'     | 54.545 | 4122
          'layer': 'ib', 'link_overhead': 0, 'rate': '120Gbps' | 96     | 4122
          'layer': 'ib', 'link_overhead': 0.05, 'rate': 'HDR'  | 190    | 4122
          """)
  void payloadRateIsTheDataRateLessFraming(String keys, double dataGbps, int wireBytes) {
    Rig rig = new Rig(2, "{'topology': 'direct', " + keys + "}");
    Flow flow = rig.flow(0, 1, 5000);
    rig.engine.run();
    assertThat(flow.gbps())
        .isCloseTo(dataGbps * flow.payloadBytes / wireBytes, withinPercentage(0.01));
  }

  @ParameterizedTest
  @CsvSource({"0, 84", "1, 86", "4, 86", "5, 90"})
  void ethernetPadsToWordsAndToItsShortestFrame(int payloadBytes, int wireBytes) {
    Rig rig = new Rig(2, "{}");
    rig.flow(0, 1, 1).payloadBytes = payloadBytes;
    rig.engine.run();
    assertThat(rig.fabric.portLoad(0).wireBytes()).isEqualTo(wireBytes);
  }

  @ParameterizedTest
  @CsvSource({"cut_through, 1", "store_and_forward, 6"})
  void crossingAFatTreeCostsSixCablesAndFiveSwitches(String forwarding, int serialisations) {
    Rig rig =
        new Rig(
            16,
            "{'topology': 'fat_tree', 'link_delay': '1us', 'switch_delay': '200ns', 'forwarding': '"
                + forwarding
                + "'}");
    Flow flow = rig.flow(0, 15, 1);
    rig.engine.run();
    assertThat(flow.lastDeliveryPs).isEqualTo(7 * Time.US + serialisations * PACKET_PS);
    assertThat(rig.engine.firedEvents()).as("the flow's start, and one event a hop").isEqualTo(7);
  }

  @Test
  void cuttingThroughToAFasterLinkWaitsForTheTail() {
    Rig rig =
        new Rig(
            2,
            "{'topology': 'links', 'link_delay': '0ns', 'switch_delay': '0ns', 'links': [{'from': 'node[0]', 'to': 's', 'rate': '25Gbps'}, {'from': 'node[1]', 'to': 's'}]}");
    Flow flow = rig.flow(0, 1, 1);
    rig.engine.run();
    assertThat(flow.lastDeliveryPs).isEqualTo(4 * PACKET_PS);
  }

  @Test
  void returningCreditsCostNoEvents() {
    Rig rig = new Rig(2, "{'layer': 'ib'}");
    rig.flow(0, 1, 1000);
    rig.engine.run();
    assertThat(rig.engine.firedEvents())
        .as("two on the backlogged first hop, one on the second")
        .isEqualTo(3000);
  }

  @Test
  void lanesTakeTurnsWhateverTheirNumberOfFlows() {
    Rig rig = new Rig(5, "{}");
    Flow alone = rig.flow(1, 0, 10_000);
    alone.serviceLevel = 3;
    for (int source = 2; source < 5; source++) {
      rig.flow(source, 0, 10_000);
    }
    rig.runUntil(Time.MS);
    assertThat(alone.gbps()).isCloseTo(98.04 / 2, withinPercentage(1));
  }

  @Test
  void theTimelineIsBoundedAndAccountsForEveryByte() {
    Rig rig = new Rig(3, "{}");
    rig.flow(1, 0, 20_000);
    rig.flow(2, 0, 1000);
    rig.engine.run();
    List<Sample> timeline = rig.fabric.report().timeline();
    double bits = 0;
    double startNs = 0;
    for (Sample sample : timeline) {
      bits += sample.gbps() * (sample.timeNs() - startNs);
      startNs = sample.timeNs();
    }
    assertThat(timeline).hasSizeBetween(64, 128);
    assertThat(bits).isCloseTo(21_000 * 4096 * 8.0, withinPercentage(1e-6));
    assertThat(timeline.get(3).deepestQueueBytes())
        .as("two ingress ports near xoff")
        .isBetween(400L << 10, 550L << 10);
  }

  @Test
  void aTraceHasASpanForEachPacketOnEachLink() {
    Rig rig = new Rig(2, "{'link_delay': '0ns', 'switch_delay': '1ns'}");
    List<String> spans = new ArrayList<>();
    rig.fabric.trace(
        (owner, track, name, startPs, endPs, request) ->
            spans.add(owner + ", " + track + ", " + name + ", " + startPs + ", " + endPs));
    rig.flow(0, 1, 1);
    rig.engine.run();
    assertThat(spans)
        .containsExactly(
            "node[0], link to switch, data, 0, 334240",
            "switch, link to node[1], data, 1000, 335240");
  }
}

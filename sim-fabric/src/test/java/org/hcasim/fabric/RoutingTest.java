package org.hcasim.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.hcasim.fabric.Rig.Flow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutingTest {
  @ParameterizedTest
  @CsvSource({"6, 54, ecmp", "6, 54, destination", "8, 37, ecmp", "10, 51, destination"})
  void everyPairOfAFatTreeIsJoinedByAShortestPath(int k, int hosts, String routing) {
    Fabric fabric =
        new Rig(hosts, "{'topology': 'fat_tree', 'k': " + k + ", 'routing': '" + routing + "'}")
            .fabric;
    int half = k / 2;
    for (int a = 0; a < hosts; a++) {
      for (int b = 0; b < hosts; b++) {
        int links = a / half == b / half ? 2 : a / (half * half) == b / (half * half) ? 4 : 6;
        assertThat(fabric.route(a, b, a))
            .hasSize(links)
            .last()
            .asString()
            .endsWith("node[" + b + "]");
      }
    }
  }

  @Test
  void destinationRoutingCarriesEveryShiftWithoutSharingALink() {
    Fabric fabric = new Rig(54, "{'layer': 'ib', 'topology': 'fat_tree'}").fabric;
    for (int shift = 1; shift < 54; shift++) {
      List<String> used = new ArrayList<>();
      for (int source = 0; source < 54; source++) {
        used.addAll(fabric.route(source, (source + shift) % 54, 0));
      }
      assertThat(used).doesNotHaveDuplicates();
    }
  }

  @Test
  void ecmpSpreadsFlowsOverAllCoresWithoutTiersAgreeing() {
    Fabric fabric = new Rig(128, "{'topology': 'fat_tree'}").fabric;
    Multiset<String> cores = HashMultiset.create();
    IntStream.range(0, 16_000).forEach(label -> cores.add(fabric.route(0, 127, label).get(2)));
    assertThat(cores.entrySet())
        .hasSize(16)
        .allMatch(core -> Math.abs(core.getCount() - 1000) < 130);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'oversubscription': 1                 | 800
          'oversubscription': 4                 | 200
          'oversubscription': 2.5, 'spines': 2  | 320
          'spines': 4                           | 400
          'spines': 2, 'uplink_rate': '50Gbps'  | 100
          """)
  void aLeafSendsWhatItsUplinksCarry(String keys, double uplinkGbps) {
    Rig rig = new Rig(16, "{'topology': 'leaf_spine', 'routing': 'destination', " + keys + "}");
    List<Flow> flows =
        IntStream.range(0, 8).mapToObj(source -> rig.flow(source, source + 8, 3000)).toList();
    rig.engine.run();
    assertThat(flows.stream().mapToDouble(Flow::gbps).sum())
        .isCloseTo(uplinkGbps * 4096 / 4178, withinPercentage(1));
  }

  @Test
  void listedLinksTakeTheFewestHopsAndShareParallelCables() {
    Fabric fabric =
        new Rig(
                2,
                """
            {'topology': 'links', 'links': [
              {'from': 'node[0]', 'to': 'a'}, {'from': 'node[1]', 'to': 'b'},
              {'from': 'a', 'to': 'far'}, {'from': 'far', 'to': 'b'},
              {'from': 'a', 'to': 'b'}, {'from': 'b', 'to': 'a'}]}
            """)
            .fabric;
    assertThat(
            IntStream.range(0, 50).mapToObj(label -> fabric.route(0, 1, label).get(1)).distinct())
        .containsExactlyInAnyOrder("a -> b", "a -> b #2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'topology': 'direct'}",
        "{'topology': 'star', 'layer': 'ib'}",
        "{'topology': 'leaf_spine'}",
        "{'topology': 'fat_tree', 'k': 4, 'layer': 'ib'}",
        "{'topology': 'links', 'links': [{'from': 'node', 'to': 'a'}]}"
      })
  void aPacketForAnAddressThatNoPortHasIsDropped(String json) {
    Rig rig = new Rig(2, json);
    // More than a buffer holds, so that the credits of dropped packets must come back.
    List<Flow> flows = List.of(rig.flow(0, -1, 100), rig.flow(0, 2, 100), rig.flow(0, 999, 100));
    rig.engine.run();

    assertThat(flows).extracting(flow -> flow.dropped).containsOnly(100L);
    assertThat(rig.fabric.report().dropsByCause().noRoute()).isEqualTo(300);
    assertThat(rig.leaks()).isEmpty();
  }

  @Test
  void separateRailsJoinLikePortsOnly() {
    for (String json :
        List.of(
            "{'topology': 'direct'}",
            "{'topology': 'links', 'links': [{'from': 'node', 'to': 'a'}, {'from': 'node', 'to': 'b'}]}")) {
      Fabric fabric = new Rig(Rig.names(2, 2), json, 1).fabric;
      assertThat(List.of(fabric.connects(0, 2), fabric.connects(1, 3), fabric.connects(0, 3)))
          .containsExactly(true, true, false);
      assertThat(fabric.portLoad(3).link()).startsWith("node[1]:1 -> ");
    }
  }
}

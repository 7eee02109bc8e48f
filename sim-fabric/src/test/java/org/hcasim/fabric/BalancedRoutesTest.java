package org.hcasim.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.hcasim.core.Time;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BalancedRoutesTest {
  private static final int HOSTS = 32;
  private static final int RAILS = 4;
  private static final int PER_LEAF = 8;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noTwoFlowsOfAShiftShareALinkOfARailFabric(boolean listed) {
    Fabric fabric = rails(listed).fabric;
    for (int shift = 1; shift < HOSTS; shift++) {
      assertNoSharedLink(fabric, HOSTS * RAILS, shift * RAILS);
    }
  }

  @Test
  void likePortsOfNeighboursMeetAtALeafAndOtherPortsAtASpine() {
    Fabric fabric = rails(false).fabric;
    assertThat(fabric.route(2, RAILS + 2, 0))
        .containsExactly("node[0]:2 -> rail2-leaf0", "rail2-leaf0 -> node[1]:2");
    assertThat(fabric.route(2, RAILS + 3, 0)).hasSize(4).endsWith("rail3-leaf0 -> node[1]:3");
  }

  @Test
  void aHostWithFewerPortsJoinsOnlyTheFirstRails() {
    List<String> ports = new ArrayList<>(List.of("store"));
    ports.addAll(Rig.names(3, 2));
    Fabric fabric = new Rig(ports, "{'topology': 'rail', 'hosts_per_leaf': 2}", 1).fabric;
    assertThat(IntStream.range(0, 7).mapToObj(port -> fabric.route(0, port, 0)))
        .map(route -> route.get(route.size() - 1))
        .containsExactly(
            "rail0-leaf0 -> store",
            "rail0-leaf0 -> node[0]:0",
            "rail1-leaf0 -> node[0]:1",
            "rail0-leaf1 -> node[1]:0",
            "rail1-leaf0 -> node[1]:1",
            "rail0-leaf1 -> node[2]:0",
            "rail1-leaf1 -> node[2]:1");
  }

  @Test
  void theTiersOfAListedFatTreeDoNotChooseAlike() {
    List<String> links = new ArrayList<>();
    IntStream.range(0, 54).forEach(host -> links.add(link("node[" + host + "]", "e" + host / 3)));
    for (int i = 0; i < 18 * 3; i++) {
      links.add(link("e" + i / 3, "a" + (i / 9 * 3 + i % 3)));
      links.add(link("a" + i / 3, "c" + i % 9));
    }
    Fabric fabric =
        new Rig(54, "{'layer': 'ib', 'topology': 'links', 'links': " + links + "}").fabric;
    for (int shift = 9; shift < 54; shift += 9) {
      assertNoSharedLink(fabric, 54, shift);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theDestinationsOfAFailedUplinkAreDealtToTheOthersAndNoOtherMoves(boolean listed) {
    Rig rig = rails(listed);
    List<String> before = uplinks(rig.fabric);
    assertThat(HashMultiset.create(before).entrySet()).allMatch(link -> link.getCount() == 15);
    rig.fault("{'at': '1us', 'link': 'rail0-leaf0 <-> spine3', 'action': 'down'}");
    rig.fault("{'at': '20us', 'link': 'rail0-leaf0 <-> spine3', 'action': 'up'}");
    rig.flow(0, RAILS, 1000);
    rig.runUntil(10 * Time.US);

    List<String> after = uplinks(rig.fabric);
    Multiset<String> counts = HashMultiset.create(after);
    assertThat(counts.entrySet()).hasSize(7).map(Multiset.Entry::getCount).containsOnly(17, 18);
    for (int i = 0; i < before.size(); i++) {
      assertThat(after.get(i).equals(before.get(i))).isEqualTo(!before.get(i).endsWith("spine3"));
    }
    rig.runUntil(30 * Time.US);
    assertThat(uplinks(rig.fabric)).isEqualTo(before);
  }

  /** The uplink that the first port's leaf takes to each of the 120 ports of other leaves. */
  private static List<String> uplinks(Fabric fabric) {
    return IntStream.range(0, HOSTS * RAILS)
        .mapToObj(port -> fabric.route(0, port, 0))
        .filter(route -> route.size() == 4)
        .map(route -> route.get(1))
        .toList();
  }

  private static void assertNoSharedLink(Fabric fabric, int ports, int shift) {
    List<String> used = new ArrayList<>();
    for (int source = 0; source < ports; source++) {
      used.addAll(fabric.route(source, (source + shift) % ports, 0));
    }
    assertThat(used).as("shift " + shift).doesNotHaveDuplicates();
  }

  /** The same fabric as a topology of its own, or cable by cable. */
  private static Rig rails(boolean listed) {
    List<String> links = new ArrayList<>();
    for (int first = 0; first < HOSTS; first += PER_LEAF) {
      for (int rail = 0; rail < RAILS; rail++) {
        String leaf = "rail" + rail + "-leaf" + first / PER_LEAF;
        links.add(link("node[%s-%s]:%s".formatted(first, first + PER_LEAF - 1, rail), leaf));
        IntStream.range(0, PER_LEAF).forEach(spine -> links.add(link(leaf, "spine" + spine)));
      }
    }
    String topology = listed ? "'links', 'links': " + links : "'rail', 'hosts_per_leaf': 8";
    String json = "{'layer': 'ib', 'reroute_delay': '1us', 'topology': " + topology + "}";
    return new Rig(Rig.names(HOSTS, RAILS), json, 1);
  }

  private static String link(String from, String to) {
    return "{'from': '" + from + "', 'to': '" + to + "'}";
  }
}

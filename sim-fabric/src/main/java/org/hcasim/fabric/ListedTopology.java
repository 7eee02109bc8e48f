package org.hcasim.fabric;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hcasim.core.param.BadKeyException;

/** Lays the cables that {@code fabric.links} lists, and checks that they join all hosts. */
final class ListedTopology {
  /** Routes take four bytes for each pair of switches that talk. */
  private static final int MOST_SWITCHES = 4096;

  private final Wiring wiring;
  private final HostNames hosts;
  private final Map<String, MeshSwitch> switches = new LinkedHashMap<>();
  private final Multiset<Set<Node>> cablesBetween = HashMultiset.create();
  private final MutableGraph<Node> graph = GraphBuilder.undirected().build();

  ListedTopology(Wiring wiring) {
    this.wiring = wiring;
    hosts = wiring.hostNames.get();
  }

  void lay() {
    List<LinkSpec> links = requireNonNull(wiring.network.spec.links());
    for (int i = 0; i < links.size(); i++) {
      lay(links.get(i), "links[" + i + "]");
    }
    checkEveryPortIsPlugged();
    checkHostsAreJoined();
    checkNoSwitchIsADeadEnd();
  }

  private void lay(LinkSpec link, String key) {
    List<Node> from = ends(link.from().strip(), key + ".from");
    List<Node> to = ends(link.to().strip(), key + ".to");
    int count = Math.max(from.size(), to.size());
    if (from.size() != to.size()
        && !(from.get(0) instanceof Switch || to.get(0) instanceof Switch)) {
      throw new BadKeyException(
          key,
          "a cable has one port at each end, but "
              + link.from()
              + " and "
              + link.to()
              + " are "
              + from.size()
              + " and "
              + to.size()
              + " hosts; put a switch between them");
    }
    FabricSpec spec = wiring.network.spec;
    Long rate = link.rate();
    double bitsPerSecond =
        rate == null ? wiring.bitsPerSecond : LinkRates.dataRate(wiring.network.layer, rate);
    for (int i = 0; i < count; i++) {
      Node a = from.get(i % from.size());
      Node b = to.get(i % to.size());
      if (a == b) {
        throw new BadKeyException(key, "it joins " + a.name + " to itself");
      }
      requireFree(a, key);
      requireFree(b, key);
      Cable cable =
          wiring.connect(
              a,
              b,
              bitsPerSecond,
              requireNonNullElse(link.delayPs(), spec.linkDelayPs()),
              requireNonNullElse(link.loss(), spec.loss()));
      cable.ordinal = cablesBetween.add(Set.of(a, b), 1) + 1;
      graph.putEdge(a, b);
      if (a instanceof MeshSwitch first && b instanceof MeshSwitch second) {
        first.trunks.add(cable.forward);
        second.trunks.add(cable.backward);
      }
    }
  }

  private List<Node> ends(String name, String key) {
    List<Node> ends = new ArrayList<>();
    for (List<HostPort> ports : hosts.select(name, key)) {
      ends.add(ports.stream().filter(port -> !port.isPlugged()).findFirst().orElse(ports.get(0)));
    }
    if (ends.isEmpty()) {
      ends.add(switches.computeIfAbsent(name, wiring.paths::addSwitch));
      if (switches.size() > MOST_SWITCHES) {
        throw new BadKeyException(
            key,
            name
                + " is one switch more than the "
                + MOST_SWITCHES
                + " that a list may have; use leaf_spine or fat_tree");
      }
    }
    return ends;
  }

  private static void requireFree(Node node, String key) {
    if (node instanceof HostPort port && port.isPlugged()) {
      throw new BadKeyException(
          key,
          port.name
              + " already has a cable, to "
              + port.out().to.name
              + "; give the host another port with ports_per_adapter or adapters_per_host");
    }
  }

  private void checkEveryPortIsPlugged() {
    for (HostPort port : wiring.ports) {
      if (!port.isPlugged()) {
        throw new BadKeyException(
            "links",
            "no link reaches "
                + port.name
                + (switches.isEmpty()
                    ? ""
                    : "; these names were taken for switches: "
                        + String.join(", ", switches.keySet().stream().limit(8).toList())));
      }
    }
  }

  /** Separate rails are allowed: it is the same port of every host that must be joined. */
  private void checkHostsAreJoined() {
    List<HostPort> firstOnRail = new ArrayList<>();
    Map<HostPort, Set<Node>> reached = new HashMap<>();
    for (List<HostPort> ports : hosts.all()) {
      for (int rail = 0; rail < ports.size(); rail++) {
        HostPort port = ports.get(rail);
        if (rail == firstOnRail.size()) {
          firstOnRail.add(port);
        }
        HostPort first = firstOnRail.get(rail);
        if (!reached
            .computeIfAbsent(first, start -> Graphs.reachableNodes(graph, start))
            .contains(port)) {
          throw new BadKeyException(
              "links",
              "no path leads from "
                  + first.name
                  + " to "
                  + port.name
                  + ", which is cabled to "
                  + port.out().to.name);
        }
      }
    }
  }

  private void checkNoSwitchIsADeadEnd() {
    for (MeshSwitch each : switches.values()) {
      if (graph.degree(each) == 1) {
        throw new BadKeyException(
            "links",
            "the link from "
                + graph.adjacentNodes(each).iterator().next().name
                + " to "
                + each.name
                + " leads nowhere: "
                + each.name
                + " is no host and has no other neighbour. Is it misspelt?");
      }
    }
  }
}

package org.hcasim.fabric.topology;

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
import org.hcasim.fabric.spec.LinkSpec;
import org.hcasim.fabric.topology.Vertex.PortVertex;

/** Adds the cables of {@code fabric.links} to a graph, and checks that they join all hosts. */
final class CableListReader {
  private final FabricGraph.Builder graph;
  private final HostNames hosts;
  private final Map<String, Vertex> switches = new LinkedHashMap<>();
  private final Multiset<Set<Vertex>> cablesBetween = HashMultiset.create();
  private final MutableGraph<Vertex> joined = GraphBuilder.undirected().build();

  CableListReader(FabricGraph.Builder graph) {
    this.graph = graph;
    hosts = new HostNames(graph.ports);
  }

  void read(List<LinkSpec> links) {
    for (int i = 0; i < links.size(); i++) {
      add(links.get(i), "links[" + i + "]");
    }
    checkEveryPortHasACable();
    checkHostsAreJoined();
    checkNoSwitchIsADeadEnd();
  }

  private void add(LinkSpec link, String key) {
    List<Vertex> from = ends(link.from().strip(), key + ".from");
    List<Vertex> to = ends(link.to().strip(), key + ".to");
    if (from.size() != to.size()
        && from.get(0) instanceof PortVertex
        && to.get(0) instanceof PortVertex) {
      throw new BadKeyException(
          key,
          "a cable has one port at each end, but %s and %s are %s and %s hosts; put a switch between them"
              .formatted(link.from(), link.to(), from.size(), to.size()));
    }
    for (int i = 0; i < Math.max(from.size(), to.size()); i++) {
      Vertex a = from.get(i % from.size());
      Vertex b = to.get(i % to.size());
      if (a.equals(b)) {
        throw new BadKeyException(key, "it joins " + a.name() + " to itself");
      }
      requireFree(a, key);
      requireFree(b, key);
      graph.addCable(
          a,
          b,
          cablesBetween.add(Set.of(a, b), 1) + 1,
          graph.defaults.bitsPerSecond(link.nominalBitsPerSecond()),
          requireNonNullElse(link.delayPs(), graph.defaults.delayPs()),
          requireNonNullElse(link.loss(), graph.defaults.loss()));
      joined.putEdge(a, b);
    }
  }

  /** The next free port of each host that the name selects, or else the switch of that name. */
  private List<Vertex> ends(String name, String key) {
    List<Vertex> ends = new ArrayList<>();
    for (List<PortVertex> ports : hosts.select(name, key)) {
      ends.add(ports.stream().filter(port -> !hasCable(port)).findFirst().orElse(ports.get(0)));
    }
    if (ends.isEmpty()) {
      ends.add(switches.computeIfAbsent(name, graph::addMeshSwitch));
      if (switches.size() > CableList.MOST_SWITCHES) {
        throw new BadKeyException(
            key,
            "%s is one switch more than the %s that a list may have; use leaf_spine or fat_tree"
                .formatted(name, CableList.MOST_SWITCHES));
      }
    }
    return ends;
  }

  private boolean hasCable(Vertex vertex) {
    return joined.nodes().contains(vertex);
  }

  private String neighbourOf(Vertex vertex) {
    return joined.adjacentNodes(vertex).iterator().next().name();
  }

  private void requireFree(Vertex vertex, String key) {
    if (vertex instanceof PortVertex && hasCable(vertex)) {
      throw new BadKeyException(
          key,
          "%s already has a cable, to %s; give the host another port with ports_per_adapter or adapters_per_host"
              .formatted(vertex.name(), neighbourOf(vertex)));
    }
  }

  private void checkEveryPortHasACable() {
    for (PortVertex port : graph.ports) {
      if (!hasCable(port)) {
        String names = String.join(", ", switches.keySet().stream().limit(8).toList());
        String hint = switches.isEmpty() ? "" : "; these names were taken for switches: " + names;
        throw new BadKeyException("links", "no link reaches " + port.name() + hint);
      }
    }
  }

  /** Port n of every host must reach port n of every other, so separate rails are allowed. */
  private void checkHostsAreJoined() {
    List<Vertex> firstOnRail = new ArrayList<>();
    Map<Vertex, Set<Vertex>> reached = new HashMap<>();
    for (List<PortVertex> ports : hosts.all()) {
      for (int rail = 0; rail < ports.size(); rail++) {
        Vertex port = ports.get(rail);
        if (rail == firstOnRail.size()) {
          firstOnRail.add(port);
        }
        Vertex first = firstOnRail.get(rail);
        if (!reached
            .computeIfAbsent(first, start -> Graphs.reachableNodes(joined, start))
            .contains(port)) {
          throw new BadKeyException(
              "links",
              "no path leads from %s to %s, which is cabled to %s"
                  .formatted(first.name(), port.name(), neighbourOf(port)));
        }
      }
    }
  }

  private void checkNoSwitchIsADeadEnd() {
    for (Vertex each : switches.values()) {
      if (joined.degree(each) == 1) {
        throw new BadKeyException(
            "links",
            "the link from %s to %s leads nowhere: %s is no host and has no other neighbour. Is it misspelt?"
                .formatted(neighbourOf(each), each.name(), each.name()));
      }
    }
  }
}

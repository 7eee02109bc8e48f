package org.hcasim.fabric.watch;

import java.util.List;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.topology.Cable;
import org.hcasim.fabric.topology.FabricGraph;

/** Every link's load over a whole run, for a picture. It is too large to be part of a result. */
public record FabricLoad(FabricGraph graph, List<CableLoad> cables) {
  /** The shares of the run that a link spent sending, and paused or without credits. */
  public record Direction(String link, double sending, double blocked) {}

  /** Both links of a cable. */
  public record CableLoad(Cable cable, Direction fromA, Direction fromB) {}

  /** The links are two for each of the graph's cables in turn. */
  public static FabricLoad of(FabricGraph graph, List<Link> links, long nowPs) {
    return new FabricLoad(
        graph,
        graph.cables().stream()
            .map(cable -> load(cable, Link.ofCable(links, cable), nowPs))
            .toList());
  }

  private static CableLoad load(Cable cable, List<Link> both, long nowPs) {
    return new CableLoad(cable, direction(both.get(0), nowPs), direction(both.get(1), nowPs));
  }

  private static Direction direction(Link link, long nowPs) {
    double runPs = (double) Math.max(1, nowPs);
    return new Direction(link.name(), link.busyPs(nowPs) / runPs, link.blockedPs(nowPs) / runPs);
  }
}

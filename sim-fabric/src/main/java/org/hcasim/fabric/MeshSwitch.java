package org.hcasim.fabric;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A switch of the {@code links} topology, which routes along the paths of fewest hops. */
final class MeshSwitch extends Switch {
  final int number;

  /** The links to other switches. */
  final List<Link> trunks = new ArrayList<>();

  private final ShortestPaths paths;

  MeshSwitch(Network network, String name, int number, ShortestPaths paths) {
    super(network, name);
    this.number = number;
    this.paths = paths;
  }

  @Override
  @Nullable Link route(int destination, int pathHash) {
    Link last = paths.lastLinkTo(destination);
    if (last.from == this) {
      return last;
    }
    Link[] ways = last.from instanceof MeshSwitch target ? paths.waysOut(this, target) : null;
    if (ways == null) {
      return null;
    }
    if (ways.length == 1) {
      return ways[0];
    }
    return ways[
        network.routesByDestination ? destination % ways.length : pick(pathHash, ways.length)];
  }
}

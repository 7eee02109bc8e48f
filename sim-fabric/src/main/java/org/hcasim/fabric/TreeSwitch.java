package org.hcasim.fabric;

/**
 * A switch of a star, a leaf-spine or a fat tree. The ports below it have consecutive addresses, so
 * it routes by arithmetic and keeps no table, also after a failure.
 */
final class TreeSwitch extends Switch {
  private static final int RECIPROCAL_BITS = 40;

  final Link[] down;
  final Link[] up;
  private final int firstAddress;
  private final int addressCount;

  // Multiplying by these divides by the addresses behind one down link, and by the up links.
  private final long perDownLink;
  private final long perUpLink;

  TreeSwitch(
      Network network,
      String name,
      int firstAddress,
      int addressesPerLink,
      int downLinks,
      int upLinks) {
    super(network, name);
    this.firstAddress = firstAddress;
    addressCount = addressesPerLink * downLinks;
    down = new Link[downLinks];
    up = new Link[upLinks];
    perDownLink = reciprocal(addressesPerLink);
    perUpLink = reciprocal(Math.max(1, upLinks));
  }

  @Override
  Link route(int destination, int pathHash) {
    if (isAbove(destination)) {
      return downTo(destination);
    }
    int choice = network.routesByDestination ? digitOf(destination) : pick(pathHash, up.length);
    if (network.withdrawnCables == 0 || leadsTo(up[choice], destination)) {
      return up[choice];
    }
    return detour(up[choice], destination, pathHash);
  }

  private boolean isAbove(int destination) {
    int offset = destination - firstAddress;
    return offset >= 0 && offset < addressCount;
  }

  private Link downTo(int destination) {
    return down[divide(destination - firstAddress, perDownLink)];
  }

  /** D-mod-k: each tier goes up by the next digit of the destination's address. */
  private int digitOf(int destination) {
    int rest = divide(destination, perDownLink);
    return rest - divide(rest, perUpLink) * up.length;
  }

  /** Spreads the flows of a lost path over those that are left, and moves no other flow. */
  private Link detour(Link lost, int destination, int pathHash) {
    int usable = 0;
    for (Link link : up) {
      usable += leadsTo(link, destination) ? 1 : 0;
    }
    int key =
        network.routesByDestination
            ? network.pathHash(0, destination, 0)
            : Integer.reverse(pathHash);
    int skip = pick(key, usable);
    for (Link link : up) {
      if (leadsTo(link, destination) && skip-- == 0) {
        return link;
      }
    }
    return lost;
  }

  private static boolean leadsTo(Link link, int destination) {
    return !link.cable.withdrawn
        && (!(link.to instanceof TreeSwitch next) || next.reaches(destination));
  }

  private boolean reaches(int destination) {
    if (isAbove(destination)) {
      return leadsTo(downTo(destination), destination);
    }
    for (Link link : up) {
      if (leadsTo(link, destination)) {
        return true;
      }
    }
    return false;
  }

  private static long reciprocal(int divisor) {
    return (1L << RECIPROCAL_BITS) / divisor + 1;
  }

  /** Exact while dividend times divisor is below 2^40. */
  private static int divide(int dividend, long reciprocal) {
    return (int) ((dividend * reciprocal) >>> RECIPROCAL_BITS);
  }
}

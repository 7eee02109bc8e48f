package org.hcasim.fabric.routing;

import org.hcasim.core.RandomStreams;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.spec.FabricSpec.RoutingKind;

/**
 * Chooses among the links that are equally near a packet's destination. Each switch has an object
 * of its own, and asks it for every packet. If all packets of a flow take one path, diagnosis also
 * asks it, with a packet that is not sent.
 */
interface PathPolicy {
  /**
   * Chooses the link for one packet.
   *
   * @param candidates at least one; not to be changed
   * @param turn numbers the destinations whose packets come to this switch of a tree
   */
  Link choose(Packet packet, Link[] candidates, int turn);

  /**
   * Chooses again, among the first {@code count} candidates, because a failed cable has cut the
   * path through the link that {@link #choose} gave. Here {@code turn} numbers the destinations
   * that have lost that link.
   */
  Link chooseDetour(Packet packet, Link[] candidates, int count, int turn);

  /** The policy of one switch, which differs from the others in its random {@code salt}. */
  static PathPolicy of(RoutingKind kind, int salt) {
    return switch (kind) {
      case ECMP -> new Ecmp(salt);
      case DESTINATION -> new ByDestination();
      case SPRAY -> new Spray(new RandomStreams(salt).stream("routing"));
      case ADAPTIVE -> new Adaptive(new RandomStreams(salt).stream("routing"));
    };
  }
}

package org.hcasim.fabric.routing;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.routing.SwitchMesh.Trunk;
import org.jspecify.annotations.Nullable;

/**
 * The paths of fewest hops in a {@link SwitchMesh}, for a policy to choose from. There is a table
 * for each destination switch, computed when a packet first heads there.
 */
final class ShortestPaths {
  private final SwitchMesh mesh;
  private final BitSet withdrawnCables;

  /** By destination switch and then by switch: the links that lead one hop nearer. */
  private AtomicReferenceArray<Link[] @Nullable []> tables;

  /** Equal sets of links are stored once. */
  private final Map<List<Link>, Link[]> distinctSets = new HashMap<>();

  ShortestPaths(SwitchMesh mesh, BitSet withdrawnCables) {
    this.mesh = mesh;
    this.withdrawnCables = withdrawnCables;
    tables = new AtomicReferenceArray<>(mesh.switchCount());
  }

  Router newRouter(int here, PathPolicy policy) {
    return packet -> route(packet, here, policy);
  }

  /** All links that lead from a switch one hop nearer to a port. */
  List<Link> candidates(int here, int destination) {
    int target = mesh.switchOf(destination);
    if (target < 0) {
      return List.of();
    }
    return target == here ? List.of(mesh.linkInto(destination)) : List.of(nearer(here, target));
  }

  /** Discards the tables, since a cable was withdrawn or restored. */
  void clear() {
    tables = new AtomicReferenceArray<>(tables.length());
    distinctSets.clear();
  }

  private @Nullable Link route(Packet packet, int here, PathPolicy policy) {
    int target = mesh.switchOf(packet.destination);
    if (target < 0) {
      return null;
    }
    if (target == here) {
      return mesh.linkInto(packet.destination);
    }
    Link[] nearer = nearer(here, target);
    if (nearer.length == 0) {
      return null;
    }
    return nearer.length == 1 ? nearer[0] : policy.choose(packet, nearer, packet.destination);
  }

  private Link[] nearer(int here, int target) {
    Link[][] table = tables.get(target);
    return (table == null ? tableFor(target) : table)[here];
  }

  /** Switches of several threads may ask at once. A table is the same whoever asks first. */
  private synchronized Link[][] tableFor(int target) {
    Link[][] table = tables.get(target);
    if (table == null) {
      table =
          Arrays.stream(mesh.search(target, withdrawnCables).nearer())
              .map(trunks -> Arrays.stream(trunks).map(Trunk::link).toList())
              .map(set -> distinctSets.computeIfAbsent(set, links -> links.toArray(Link[]::new)))
              .toArray(Link[][]::new);
      tables.set(target, table);
    }
    return table;
  }
}

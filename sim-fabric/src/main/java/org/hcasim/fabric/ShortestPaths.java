package org.hcasim.fabric;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The routes of the {@code links} topology. They are kept by destination switch, not by host, and
 * worked out when a packet first heads there; equal sets of ways out are stored once.
 */
final class ShortestPaths {
  private final Network network;
  private final List<HostPort> ports;
  private final List<MeshSwitch> switches = new ArrayList<>();
  private final List<Link @Nullable [] @Nullable []> waysByTarget = new ArrayList<>();
  private final Map<List<Link>, Link[]> distinctWays = new HashMap<>();

  ShortestPaths(Network network, List<HostPort> ports) {
    this.network = network;
    this.ports = ports;
  }

  MeshSwitch addSwitch(String name) {
    MeshSwitch added = new MeshSwitch(network, name, switches.size(), this);
    switches.add(added);
    waysByTarget.add(null);
    return added;
  }

  Link lastLinkTo(int address) {
    return ports.get(address).in();
  }

  Link @Nullable [] waysOut(MeshSwitch from, MeshSwitch target) {
    Link[][] ways = waysByTarget.get(target.number);
    if (ways == null) {
      ways = waysTo(target);
      waysByTarget.set(target.number, ways);
    }
    return ways[from.number];
  }

  /** A cable was withdrawn or restored. */
  void forget() {
    waysByTarget.replaceAll(ways -> null);
    distinctWays.clear();
  }

  private Link[][] waysTo(MeshSwitch target) {
    Link[][] ways = new Link[switches.size()][];
    int[] hops = new int[switches.size()];
    Arrays.fill(hops, Integer.MAX_VALUE);
    hops[target.number] = 0;
    Queue<MeshSwitch> frontier = new ArrayDeque<>(List.of(target));
    while (!frontier.isEmpty()) {
      MeshSwitch here = frontier.remove();
      List<Link> nearer = new ArrayList<>();
      for (Link trunk : here.trunks) {
        MeshSwitch next = (MeshSwitch) trunk.to;
        if (trunk.cable.withdrawn) {
          continue;
        }
        if (hops[next.number] == Integer.MAX_VALUE) {
          hops[next.number] = hops[here.number] + 1;
          frontier.add(next);
        } else if (hops[next.number] < hops[here.number]) {
          nearer.add(trunk);
        }
      }
      ways[here.number] = distinctWays.computeIfAbsent(nearer, links -> links.toArray(Link[]::new));
    }
    return ways;
  }
}

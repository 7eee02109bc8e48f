package org.hcasim.fabric.topology;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.ImmutableIntArray;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.fabric.topology.Vertex.MeshSwitch;
import org.hcasim.fabric.topology.Vertex.PortVertex;
import org.hcasim.fabric.topology.Vertex.TreeSwitch;

/**
 * The host ports, switches and cables of a fabric. It is immutable and needs no scheduler; the
 * running nodes and links are built from it.
 *
 * @param ports in the order of their addresses
 * @param vertices the ports, and then the switches
 * @param places by address, each port's number when a tree's ports are counted leaf by leaf
 */
public record FabricGraph(
    List<PortVertex> ports, List<Vertex> vertices, List<Cable> cables, ImmutableIntArray places) {

  /**
   * Builds the graph of a topology for these host ports.
   *
   * @throws BadKeyException if the hosts do not fit the topology, or are not all joined
   */
  public static FabricGraph of(
      Topology topology, List<String> hostsOfPorts, CableDefaults defaults) {
    Builder graph = new Builder(hostsOfPorts, defaults);
    topology.addTo(graph);
    return new FabricGraph(
        List.copyOf(graph.ports),
        List.copyOf(graph.vertices),
        List.copyOf(graph.cables),
        ImmutableIntArray.copyOf(graph.places));
  }

  /** What a {@link Topology} adds its switches and cables to. */
  public static final class Builder {
    final List<PortVertex> ports = new ArrayList<>();
    final CableDefaults defaults;
    private final double defaultBitsPerSecond;
    private final List<Vertex> vertices = new ArrayList<>();
    private final List<Cable> cables = new ArrayList<>();
    private final int[] places;
    private int leftOut;

    private Builder(List<String> hostsOfPorts, CableDefaults defaults) {
      this.defaults = defaults;
      defaultBitsPerSecond = defaults.bitsPerSecond();
      Multiset<String> portsOfHost = HashMultiset.create(hostsOfPorts);
      Multiset<String> named = HashMultiset.create();
      for (String host : hostsOfPorts) {
        int earlier = named.add(host, 1);
        String name = portsOfHost.count(host) == 1 ? host : host + ":" + earlier;
        ports.add(new PortVertex(ports.size(), name, host));
      }
      vertices.addAll(ports);
      places = IntStream.range(0, ports.size()).toArray();
    }

    MeshSwitch addMeshSwitch(String name) {
      MeshSwitch added = new MeshSwitch(vertices.size(), name);
      vertices.add(added);
      return added;
    }

    /** Adds a switch of a tree's lowest tier, cabled to the next {@code room} host ports. */
    TreeSwitch addAccessSwitch(String name, int firstAddress, int room) {
      int end = Math.min(ports.size(), firstAddress + room);
      return addAccessSwitch(name, firstAddress, ports.subList(firstAddress, end));
    }

    /** Adds a switch of a tree's lowest tier, whose ports take the places from the one given. */
    TreeSwitch addAccessSwitch(String name, int firstPlace, List<PortVertex> below) {
      for (int i = 0; i < below.size(); i++) {
        places[below.get(i).id()] = firstPlace + i;
      }
      return addSwitchAbove(below, name, firstPlace, 1);
    }

    TreeSwitch addSwitchAbove(
        List<? extends Vertex> below, String name, int firstPlace, int placesPerLink) {
      return addSwitchAbove(below, name, firstPlace, placesPerLink, defaultBitsPerSecond);
    }

    /** Adds a switch of a tree, with one cable to each of the vertices below it. */
    TreeSwitch addSwitchAbove(
        List<? extends Vertex> below,
        String name,
        int firstPlace,
        int placesPerLink,
        double bitsPerSecond) {
      TreeSwitch added = new TreeSwitch(vertices.size(), name, firstPlace, placesPerLink, leftOut);
      leftOut = 0;
      vertices.add(added);
      for (Vertex lower : below) {
        addCable(lower, added, 1, bitsPerSecond, defaults.delayPs(), defaults.loss());
      }
      return added;
    }

    /** A complete tree would have this many more switches at this point. */
    void leaveOutSwitches(int count) {
      leftOut += count;
    }

    void addCable(Vertex a, Vertex b) {
      addCable(a, b, 1, defaultBitsPerSecond, defaults.delayPs(), defaults.loss());
    }

    void addCable(
        Vertex a, Vertex b, int ordinal, double bitsPerSecond, long delayPs, double loss) {
      cables.add(new Cable(cables.size(), a, b, ordinal, bitsPerSecond, delayPs, loss));
    }

    /** Refuses, at {@code key}, a topology that has room for too few host ports. */
    void requireRoom(int room, String key, String topology) {
      if (ports.size() > room) {
        throw new BadKeyException(
            key,
            "no port is left for %s: there are %s host ports, and room for %s in %s"
                .formatted(ports.get(room).name(), ports.size(), room, topology));
      }
    }
  }
}

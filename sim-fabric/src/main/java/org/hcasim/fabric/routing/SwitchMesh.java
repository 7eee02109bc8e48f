package org.hcasim.fabric.routing;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.Node;
import org.hcasim.fabric.topology.FabricGraph;
import org.hcasim.fabric.topology.Vertex.MeshSwitch;
import org.jspecify.annotations.Nullable;

/** Switches that are cabled in any way, and the hops between them. They are numbered from 0. */
final class SwitchMesh {
  private static final int UNREACHED = Integer.MAX_VALUE;

  /** A link between two switches, with the numbers that a search needs. */
  record Trunk(Link link, int number, int cableId, int farSwitch) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Trunk trunk && trunk.number == number;
    }

    @Override
    public int hashCode() {
      return number;
    }
  }

  /**
   * The way to one switch.
   *
   * @param reached the switches that have one, nearest first, starting with the target
   * @param nearer by switch, the trunks that lead one hop nearer
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Search(List<Integer> reached, Trunk[][] nearer) {}

  private static final Trunk[] NONE = {};

  private final int portCount;
  private final Trunk[][] trunks;
  private final int trunkCount;

  /** By port address: the link into the port, and the switch at its start, or -1 if none is. */
  private final Link[] lastLink;

  private final int[] lastSwitch;

  /** By port address: how many ports of lower addresses its switch has. */
  private final int[] slot;

  private final int[] portsOfSwitch;

  SwitchMesh(FabricGraph graph, List<Link> links) {
    portCount = graph.ports().size();
    lastLink = new Link[portCount];
    lastSwitch = new int[portCount];
    ListMultimap<Integer, Trunk> from = ArrayListMultimap.create();
    for (Link link : links) {
      if (!link.to().isSwitch()) {
        int address = link.to().vertex().id();
        lastLink[address] = link;
        lastSwitch[address] = link.from().isSwitch() ? numberOf(link.from()) : -1;
      } else if (link.from().vertex() instanceof MeshSwitch) {
        Trunk trunk = new Trunk(link, from.size(), link.cable().id(), numberOf(link.to()));
        from.put(numberOf(link.from()), trunk);
      }
    }
    trunkCount = from.size();
    trunks = new Trunk[graph.vertices().size() - portCount][];
    Arrays.setAll(trunks, number -> from.get(number).toArray(NONE));
    slot = new int[portCount];
    portsOfSwitch = new int[trunks.length];
    for (int address = 0; address < portCount; address++) {
      if (lastSwitch[address] >= 0) {
        slot[address] = portsOfSwitch[lastSwitch[address]]++;
      }
    }
  }

  int switchCount() {
    return trunks.length;
  }

  int trunkCount() {
    return trunkCount;
  }

  int portsOf(int aSwitch) {
    return portsOfSwitch[aSwitch];
  }

  /** The switch that a port is cabled to; -1 if it has none, or no port has this address. */
  int switchOf(int address) {
    return address >= 0 && address < portCount ? lastSwitch[address] : -1;
  }

  int slotOf(int address) {
    return slot[address];
  }

  Link linkInto(int address) {
    return lastLink[address];
  }

  /** Searches breadth first from the target. */
  Search search(int target, BitSet withdrawnCables) {
    Trunk[][] nearer = new Trunk[trunks.length][];
    Arrays.fill(nearer, NONE);
    int[] hops = new int[trunks.length];
    Arrays.fill(hops, UNREACHED);
    hops[target] = 0;
    int[] reached = new int[trunks.length];
    reached[0] = target;
    int end = 1;
    for (int i = 0; i < end; i++) {
      int here = reached[i];
      Trunk[] found = new Trunk[trunks[here].length];
      int count = 0;
      for (Trunk trunk : trunks[here]) {
        if (withdrawnCables.get(trunk.cableId)) {
          continue;
        }
        if (hops[trunk.farSwitch] == UNREACHED) {
          hops[trunk.farSwitch] = hops[here] + 1;
          reached[end++] = trunk.farSwitch;
        } else if (hops[trunk.farSwitch] < hops[here]) {
          found[count++] = trunk;
        }
      }
      nearer[here] = Arrays.copyOf(found, count);
    }
    return new Search(Ints.asList(reached).subList(0, end), nearer);
  }

  private int numberOf(Node aSwitch) {
    return aSwitch.vertex().id() - portCount;
  }
}

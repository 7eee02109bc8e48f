package org.hcasim.fabric.config;

import com.google.common.math.IntMath;
import java.math.RoundingMode;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.fabric.topology.CableDefaults;
import org.hcasim.fabric.topology.CableList;
import org.hcasim.fabric.topology.Direct;
import org.hcasim.fabric.topology.FatTree;
import org.hcasim.fabric.topology.LeafSpine;
import org.hcasim.fabric.topology.Rail;
import org.hcasim.fabric.topology.Star;
import org.hcasim.fabric.topology.Topology;

/** Decides the sizes of the topology that the keys leave open. */
record TopologyResolver(FabricSpec given, FilledKeys keys, CableDefaults cables, int portCount) {
  private static final int LARGEST_K = 64;
  private static final int USUAL_HOSTS_PER_LEAF = 16;
  private static final int MOST_SPINES = 256;

  Topology resolve() {
    return switch (given.topology()) {
      case DIRECT -> new Direct();
      case STAR -> new Star();
      case LEAF_SPINE -> leafSpine();
      case FAT_TREE -> fatTree();
      case RAIL -> rail();
      case LINKS -> cableList();
    };
  }

  private CableList cableList() {
    if (given.links() == null) {
      throw new BadKeyException(
          "links", "the links topology needs a list of links, each with from and to");
    }
    return new CableList(given.links());
  }

  private FatTree fatTree() {
    int least = 2;
    while (least * least * least / 4 < portCount) {
      least += 2;
    }
    int k = keys.fill("k", given.k(), Math.min(least, LARGEST_K));
    if (k % 2 != 0) {
      throw new BadKeyException(
          "k", "half of a fat tree's ports face up, so k must be even, and it is " + k);
    }
    return new FatTree(k);
  }

  private LeafSpine leafSpine() {
    int evenShare =
        given.leaves() == null
            ? Math.min(USUAL_HOSTS_PER_LEAF, divideUp(portCount, 2))
            : divideUp(portCount, given.leaves());
    int perLeaf = keys.fill("hosts_per_leaf", given.hostsPerLeaf(), Math.max(1, evenShare));
    int usedLeaves = Math.max(1, divideUp(portCount, perLeaf));
    int leaves = keys.fill("leaves", given.leaves(), Math.min(LeafSpine.MOST_LEAVES, usedLeaves));

    Uplinks uplinks = uplinks(perLeaf);
    LeafSpine.checkUplinks(usedLeaves, uplinks.count());
    return new LeafSpine(leaves, perLeaf, uplinks.count(), uplinks.bitsPerSecond());
  }

  private Rail rail() {
    int perLeaf = keys.fill("hosts_per_leaf", given.hostsPerLeaf(), USUAL_HOSTS_PER_LEAF);
    Uplinks uplinks = uplinks(perLeaf);
    return new Rail(perLeaf, uplinks.count(), uplinks.bitsPerSecond());
  }

  /** The cables from one leaf to the spines. */
  private record Uplinks(int count, double bitsPerSecond) {}

  private Uplinks uplinks(int perLeaf) {
    BadKeyException.check(
        given.oversubscription() == null || given.nominalUplinkBitsPerSecond() == null,
        "oversubscription",
        "it sets the uplinks' rate, and so does uplink_rate; give one of them");
    // The uplinks have either a rate of their own, or the one that gives the oversubscription.
    boolean byRate =
        given.nominalUplinkBitsPerSecond() != null
            || (given.spines() != null && given.oversubscription() == null);
    double ratio = keys.fillIf(!byRate, "oversubscription", given.oversubscription(), 1.0);
    long uplinkRate =
        keys.fillIf(
            byRate,
            "uplink_rate",
            given.nominalUplinkBitsPerSecond(),
            cables.nominalBitsPerSecond());
    double leafBitsPerSecond = perLeaf * cables.bitsPerSecond() / ratio;
    double uplinkBitsPerSecond = cables.bitsPerSecond(uplinkRate);
    double neededSpines = Math.ceil(leafBitsPerSecond / uplinkBitsPerSecond - 1e-9);
    int spines = keys.fill("spines", given.spines(), (int) Math.min(MOST_SPINES, neededSpines));
    return new Uplinks(spines, byRate ? uplinkBitsPerSecond : leafBitsPerSecond / spines);
  }

  private static int divideUp(int dividend, int divisor) {
    return IntMath.divide(dividend, divisor, RoundingMode.CEILING);
  }
}

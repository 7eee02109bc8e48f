package org.hcasim.fabric.partition;

import com.google.common.annotations.VisibleForTesting;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.core.RandomStreams;

/** A way to deal hosts and switches to partitions. It changes a run's speed, never its result. */
public interface Partitioning {
  Partitioning ONE = groups -> new int[groups.graph().vertices().size()];

  /**
   * Keeps neighbours together, in partitions of about this many host ports. They are larger if the
   * lookahead is short, and a small fabric gets only one.
   */
  static Partitioning bySize(int portsPerPartition) {
    return groups -> new NeighbourDealer(groups).deal(portsPerPartition);
  }

  /** Scatters the groups over 2 to 16 partitions, to test that results do not change. */
  @VisibleForTesting
  static Partitioning atRandom(long seed) {
    return groups -> {
      UniformRandomProvider random = new RandomStreams(seed).stream("partitioning");
      int count = 2 + random.nextInt(15);
      return IntStream.generate(() -> random.nextInt(count))
          .limit(groups.graph().vertices().size())
          .toArray();
    };
  }

  /** The partition of each group, from 0, at the index that {@link NodeGroups#groupOf} gives. */
  int[] deal(NodeGroups groups);
}

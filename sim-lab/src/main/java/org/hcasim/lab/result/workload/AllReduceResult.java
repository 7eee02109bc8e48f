package org.hcasim.lab.result.workload;

import static org.hcasim.core.stat.Stat.Better.HIGHER;
import static org.hcasim.core.stat.Stat.Better.LOWER;
import static org.hcasim.core.stat.StatUnit.GBPS;
import static org.hcasim.core.stat.StatUnit.NS;

import org.hcasim.core.Time;
import org.hcasim.core.stat.Rounding;
import org.hcasim.core.stat.Stat;

/** The time and bandwidths of an all-reduce. */
public record AllReduceResult(
    @Stat(doc = "The hosts in the ring.") int ranks,
    @Stat(unit = NS, better = LOWER, doc = "The time of one all-reduce.") double timeNs,
    @Stat(
            unit = GBPS,
            better = HIGHER,
            doc = "Algorithm bandwidth: the buffer's size divided by that time.")
        double algbwGbps,
    @Stat(
            unit = GBPS,
            better = HIGHER,
            doc = "Bus bandwidth: the algorithm bandwidth times 2 (ranks - 1) / ranks.")
        double busbwGbps) {
  /** From the time that a number of all-reduces took. An unfinished one counts as a fraction. */
  public static AllReduceResult of(
      int ranks, double rounds, long bufferBytes, double busFactor, long durationPs) {
    double durationNs = Time.toNs(durationPs);
    double algorithmBits = Byte.SIZE * rounds * bufferBytes;
    return new AllReduceResult(
        ranks,
        Rounding.ratio(durationNs, rounds),
        Rounding.ratio(algorithmBits, durationNs),
        Rounding.ratio(algorithmBits * busFactor, durationNs));
  }
}

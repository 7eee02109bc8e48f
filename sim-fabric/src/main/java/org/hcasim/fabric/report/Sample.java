package org.hcasim.fabric.report;

import static org.hcasim.core.stat.Stat.Better.HIGHER;
import static org.hcasim.core.stat.Stat.Better.LOWER;
import static org.hcasim.core.stat.StatUnit.BYTES;
import static org.hcasim.core.stat.StatUnit.GBPS;
import static org.hcasim.core.stat.StatUnit.NS;

import org.hcasim.core.stat.Rounding;
import org.hcasim.core.stat.Stat;

/** One interval of a run. */
public record Sample(
    @Stat(unit = NS, doc = "The end of the interval.") double timeNs,
    @Stat(
            unit = GBPS,
            better = HIGHER,
            label = "Throughput",
            doc = "Payload delivered to all hosts, including duplicates.")
        double gbps,
    @Stat(
            unit = BYTES,
            better = LOWER,
            label = "all switches",
            doc =
                "The most that was queued in all switches together, at 25 samples in the interval; or the peak of any one switch, if that is more.")
        long queuedBytes,
    @Stat(
            unit = BYTES,
            better = LOWER,
            label = "deepest queue",
            doc = "The most that was queued in any one queue.")
        long deepestQueueBytes) {
  public Sample {
    gbps = Rounding.toSixDecimals(gbps);
  }
}

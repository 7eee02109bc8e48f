package org.hcasim.lab.result.workload;

import static org.hcasim.core.stat.StatUnit.GBPS;
import static org.hcasim.core.stat.StatUnit.MPPS;
import static org.hcasim.core.stat.StatUnit.NS;

import java.util.List;
import org.hcasim.core.stat.Stat;
import org.jspecify.annotations.Nullable;

/** For each figure, the low and the high end between which 80% of such machines fall. */
public record RangeResult(
    @Stat(unit = GBPS, doc = "Of the throughput.") List<Double> gbps,
    @Stat(unit = MPPS, doc = "Of the message rate.") List<Double> mpps,
    @Stat(unit = NS, doc = "Of the latency.") LatencyRange latencyNs,
    @Stat(since = 2, unit = GBPS, doc = "Of a collective's bus bandwidth.")
        @Nullable List<Double> busbwGbps,
    @Stat(since = 2, unit = NS, doc = "Of a GOAL schedule's time.")
        @Nullable List<Double> finishNs) {

  /** The part of the latency's distribution that has a range. */
  public record LatencyRange(@Stat(doc = "Of the median.") List<Double> p50) {}
}

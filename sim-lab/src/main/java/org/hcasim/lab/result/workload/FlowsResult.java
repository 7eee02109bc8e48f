package org.hcasim.lab.result.workload;

import static org.hcasim.core.stat.Stat.Better.HIGHER;
import static org.hcasim.core.stat.Stat.Better.LOWER;
import static org.hcasim.core.stat.StatUnit.GBPS;
import static org.hcasim.core.stat.StatUnit.NS;

import java.util.List;
import org.hcasim.core.stat.Stat;
import org.jspecify.annotations.Nullable;

/** A workload's flows side by side. A flow is the traffic of one sending QP. */
public record FlowsResult(
    @Stat(doc = "How many posted a message.") int count,
    @Stat(better = LOWER, doc = "How many had work left when the run ended. Absent if none.")
        @Nullable Long unfinished,
    @Stat(better = LOWER, doc = "How many ended in an error. Absent if none.")
        @Nullable Long failed,
    @Stat(
            better = HIGHER,
            doc =
                "Jain's index of their rates; 1 means that all are equal. `null` if none completed any payload.")
        @Nullable Double fairness,
    @Stat(
            unit = NS,
            better = LOWER,
            doc =
                "Their completion times. An unfinished or failed flow has none and ranks last, so a figure that depends on it is `null`.")
        @Nullable Spread completionNs,
    @Stat(
            unit = GBPS,
            better = HIGHER,
            doc =
                "Their rates, each from the flow's first message to its last completion, or to the end of `duration` if that is later. A flow left with messages in flight is measured until the workload's last completion. One that ended within the warm-up is left out.")
        @Nullable Spread gbps,
    @Stat(
            label = "Slowest flows",
            doc = "The flows with the lowest rates, the slowest first; at most 32.")
        @Nullable List<SlowFlow> slowest) {
  public static final FlowsResult NONE = new FlowsResult(0, null, null, null, null, null, null);

  /** What had become of a flow when the run ended. */
  public enum State {
    FINISHED,
    FAILED,
    UNFINISHED
  }

  /** The distribution of one figure over the flows. */
  public record Spread(
      @Stat(doc = "The least.") double min,
      @Stat(doc = "The mean.") double mean,
      @Stat(doc = "The median.") double p50,
      @Stat(doc = "The 99th percentile.") double p99,
      @Stat(doc = "The greatest.") double max) {}

  /** One of the slowest flows. */
  public record SlowFlow(
      @Stat(label = "From", doc = "The sending host.") String from,
      @Stat(label = "To", doc = "The receiving host.") String to,
      @Stat(doc = "The number of the sending QP.") int qpn,
      @Stat(doc = "Its messages that succeeded after the warm-up.") long messages,
      @Stat(unit = GBPS, better = HIGHER, doc = "Its rate.") double gbps,
      @Stat(
              unit = NS,
              better = LOWER,
              label = "Done after",
              doc = "From its first message to its last completion; `null` unless it finished.")
          double completionNs,
      @Stat(
              unit = NS,
              better = LOWER,
              label = "Mean latency",
              doc = "The mean latency of its messages.")
          double meanLatencyNs,
      @Stat(
              unit = NS,
              better = LOWER,
              label = "Worst latency",
              doc = "The greatest latency of its messages.")
          double maxLatencyNs,
      @Stat(doc = "`unfinished` or `failed`; absent for a flow that finished.")
          @Nullable State state,
      @Stat(
              since = 2,
              doc =
                  "This flow's part of the workload's `timeline`. Only with `fabric.watch`, for the 8 slowest flows, if they are among the workload's first 32,768.")
          WorkloadResult.@Nullable Throughput timeline) {}
}

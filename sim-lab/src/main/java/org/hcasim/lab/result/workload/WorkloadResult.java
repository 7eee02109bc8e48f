package org.hcasim.lab.result.workload;

import static org.hcasim.core.stat.Stat.Better.HIGHER;
import static org.hcasim.core.stat.Stat.Better.LOWER;
import static org.hcasim.core.stat.StatUnit.BYTES;
import static org.hcasim.core.stat.StatUnit.GBPS;
import static org.hcasim.core.stat.StatUnit.MPPS;
import static org.hcasim.core.stat.StatUnit.NS;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.hcasim.core.stat.Stat;
import org.hcasim.hca.verbs.Status;
import org.hcasim.lab.verdict.Bottleneck;
import org.jspecify.annotations.Nullable;

/** One workload's part of a result. */
public record WorkloadResult(
    @Stat(
            label = "Messages",
            doc =
                "Messages that succeeded after the warm-up. With `operations`, a message is a whole operation, here and in `mpps`, `posted`, `outstanding` and `latency_ns`.")
        long messages,
    @Stat(unit = BYTES, doc = "Their payload.") long bytes,
    @Stat(
            unit = NS,
            better = LOWER,
            doc =
                "The time that they took: from the start, or the end of the [warm-up](#warm-up), until the last completion. If none succeeded, until the workload failed or the run ended.")
        double durationNs,
    @Stat(
            unit = GBPS,
            better = HIGHER,
            label = "Throughput",
            doc =
                "Their payload rate over all QPs; `null` if the workload ended within its warm-up or never started.")
        double gbps,
    @Stat(
            unit = MPPS,
            better = HIGHER,
            label = "Message rate",
            doc = "Their rate in messages; `null` when `gbps` is.")
        double mpps,
    @Stat(
            keys = "status",
            doc =
                "How many messages ended in each verbs status, named without `IBV_WC_`. An unsignalled request that a later completion retires counts as `SUCCESS`. In a path, a status that never occurred is 0.")
        Map<String, Long> statuses,
    @Stat(doc = "Messages posted, including those of the warm-up.") long posted,
    @Stat(better = LOWER, doc = "Messages still in flight when the run ended.") long outstanding,
    @Stat(doc = "What the driver granted a sending QP.") @Nullable Granted granted,
    @Stat(
            unit = NS,
            better = LOWER,
            label = "Latency",
            doc =
                "From the start of the post (with `arrival`, from when the message was due) to the end of the poll that retires it. Percentiles have three significant digits; the rest are exact.")
        Latency latencyNs,
    @Stat(
            unit = NS,
            better = LOWER,
            doc =
                "The mean time in each [stage](#stages) of a request. The means add up to `latency_ns.mean`.")
        Map<Stage, Double> stagesNs,
    @Stat(
            doc =
                "A flow is the traffic of one sending QP. If no QP posted anything, only `count` is present.")
        FlowsResult flows,
    @Stat(
            doc =
                "Payload moved over time, including the warm-up and unfinished messages. A packet counts once, spread over the time in which the far port received it; on UC and UD, in which it was sent.")
        Throughput timeline,
    @Stat(doc = "What limits the workload; see [verdicts](verdicts.md).")
        @Nullable Bottleneck bottleneck,
    @Stat(
            since = 2,
            doc =
                "With `--range`: `[low, high]`, a range that is meant to hold 80% of real machines with this adapter and link; see [accuracy.md](accuracy.md#ranges).")
        @Nullable RangeResult range,
    @JsonUnwrapped @Stat(doc = "The fields that only some workloads have.") WorkloadExtras extras) {
  public WorkloadResult with(RangeResult overMachines) {
    return with(bottleneck, overMachines);
  }

  public WorkloadResult reworded(UnaryOperator<String> wording) {
    return bottleneck == null
        ? this
        : with(
            new Bottleneck(
                bottleneck.resource(),
                bottleneck.where(),
                wording.apply(bottleneck.explanation()),
                bottleneck.next(),
                bottleneck.utilization()),
            range);
  }

  private WorkloadResult with(@Nullable Bottleneck limit, @Nullable RangeResult overMachines) {
    return new WorkloadResult(
        messages,
        bytes,
        durationNs,
        gbps,
        mpps,
        statuses,
        posted,
        outstanding,
        granted,
        latencyNs,
        stagesNs,
        flows,
        timeline,
        limit,
        overMachines,
        extras);
  }

  /** Whether any message ended in a status other than SUCCESS. */
  public boolean hasErrors() {
    return !Set.of(Status.SUCCESS.name()).containsAll(statuses.keySet());
  }

  /** The distribution of the latencies. Every figure is NaN if no message was measured. */
  public record Latency(
      @Stat(doc = "The least.") double min,
      @Stat(label = "Mean latency", doc = "The mean.") double mean,
      @Stat(label = "Median latency", doc = "The median.") double p50,
      @Stat(since = 2, label = "90th percentile", doc = "The 90th percentile.") double p90,
      @Stat(since = 2, label = "95th percentile", doc = "The 95th percentile.") double p95,
      @Stat(label = "99th percentile", doc = "The 99th percentile.") double p99,
      @Stat(doc = "The 99.9th percentile.") double p999,
      @Stat(doc = "The greatest.") double max) {}

  /** The payload rate in each of a number of equal intervals. */
  public record Throughput(
      @Stat(unit = NS, doc = "When the first interval begins.") double startNs,
      @Stat(unit = NS, doc = "The length of each interval.") double intervalNs,
      @Stat(unit = GBPS, better = HIGHER, label = "Throughput", doc = "The rate in each interval.")
          List<Double> gbps) {}
}

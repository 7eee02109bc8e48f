package org.hcasim.lab.result.workload;

import static org.hcasim.core.stat.Stat.Better.LOWER;
import static org.hcasim.core.stat.StatUnit.BYTES;

import java.util.List;
import java.util.Map;
import org.hcasim.core.stat.Stat;
import org.jspecify.annotations.Nullable;

/** The fields of a result that only some workloads have. Null means that this one does not. */
public record WorkloadExtras(
    @Stat(doc = "If messages consume receives: the receive completions that were polled.")
        @Nullable Long received,
    @Stat(better = LOWER, doc = "On UC and UD: messages that the receiving adapter discarded.")
        @Nullable Long dropped,
    @Stat(doc = "With `receiver.srq_limit`: how often the SRQ fell below that limit.")
        @Nullable Long srqLimitEvents,
    @Stat(doc = "With `verify_data`: what was checked.") @Nullable Verified verified,
    @Stat(
            label = "all-reduce",
            doc = "For `ring_allreduce`. The bandwidths are those that nccl-tests defines.")
        @Nullable AllReduceResult allreduce,
    @Stat(
            since = 2,
            doc =
                "With `programs`: an entry for each program on each of its hosts, in the order written.")
        @Nullable List<ProgramResult> programs,
    @Stat(
            since = 2,
            keys = "metric",
            doc =
                "With `metrics`: the numbers that the programs printed; null where none was found.")
        @Nullable Map<String, Double> metrics,
    @Stat(
            since = 2,
            keys = "operation",
            doc = "With `operations`, or if a Java workload records any: the figures of each name.")
        @Nullable Map<String, OperationResult> operations,
    @Stat(since = 2, doc = "For the pattern `goal`.") @Nullable ScheduleResult schedule,
    @Stat(since = 2, doc = "For the pattern `collective`.") @Nullable CollectiveResult collective) {
  /** Collects the fields from the parts of a workload that know them. */
  public static final class Builder {
    public @Nullable Long received;
    public @Nullable Long dropped;
    public @Nullable Long srqLimitEvents;
    public @Nullable Verified verified;
    public @Nullable AllReduceResult allreduce;
    public @Nullable List<ProgramResult> programs;
    public @Nullable Map<String, Double> metrics;
    public @Nullable Map<String, OperationResult> operations;
    public @Nullable ScheduleResult schedule;
    public @Nullable CollectiveResult collective;

    public WorkloadExtras build() {
      return new WorkloadExtras(
          received,
          dropped,
          srqLimitEvents,
          verified,
          allreduce,
          programs,
          metrics,
          operations,
          schedule,
          collective);
    }
  }

  /** The data that was compared with what had been sent. */
  public record Verified(
      @Stat(doc = "Payloads checked.") long payloads,
      @Stat(unit = BYTES, doc = "Their size.") long bytes) {}
}

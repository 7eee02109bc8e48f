package org.hcasim.lab.workload.spec;

import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/** The program that takes sends, writes with immediate and requests. */
public record ReceiverSpec(
    @Param(
            key = "depth",
            byDefault = "512",
            min = "0",
            max = "16777216",
            doc = "Receives posted to each QP, or to each SRQ.")
        int depth,
    @Param(
            key = "repost_delay",
            unit = Unit.TIME,
            byDefault = "0ns",
            max = "3600s",
            doc = "How long each receive is held before it is posted again.")
        long repostDelayPs,
    @Param(
            key = "srq",
            byDefault = "false",
            doc =
                "Whether the QPs of a receiving thread share one receive queue, as XRC always does.")
        boolean srq,
    @Param(
            key = "srq_limit",
            byDefault = "0",
            min = "0",
            max = "16777216",
            doc =
                "Above 0, the SRQ is refilled only when its limit event says that fewer receives than this are left.")
        int srqLimit,
    @Param(
            key = "threads",
            min = "1",
            max = "4096",
            doc = "Receiving threads on each host. By default the workload's threads.")
        @Nullable Integer threads,
    @Param(
            key = "completion",
            doc =
                "Whether the receiving threads spin, or sleep until an event. By default as the senders do.")
        @Nullable CompletionMode completion,
    @Param(
            key = "start",
            unit = Unit.TIME,
            max = "86400s",
            doc =
                "When the receiving threads begin to post their first receives, on the same clock as the workload's start. By default, or with 0, those are posted before the run.")
        @Nullable Long startPs,
    @Param(key = "qp", doc = "Attributes in which this end's QPs differ from qp, for any op.")
        @Nullable ReceiverQpSpec qp) {
  public ReceiverSpec {
    BadKeyException.check(srqLimit <= depth, "srq_limit", "must not be above depth");
  }

  /** When the first receives are posted; 0 if they are in place before the run. */
  public long firstPostPs() {
    return startPs == null ? 0 : startPs;
  }

  public ReceiverQpSpec ownQp() {
    return qp == null ? ReceiverQpSpec.SAME : qp;
  }
}

package org.hcasim.lab.workload.spec;

import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/** A workload's completion queues. */
public record CqSpec(
    @Param(
            key = "entries",
            min = "1",
            max = "1073741824",
            doc = "Entries asked for in each CQ. By default, as many as can be unpolled at once.")
        @Nullable Integer entries,
    @Param(
            key = "per",
            byDefault = "thread",
            doc =
                "Whether the sender has a CQ for each QP, for each thread or for the whole host, on each adapter. host needs context to be shared.")
        Owner per,
    @Param(
            key = "poll_batch",
            byDefault = "16",
            min = "1",
            max = "65536",
            doc = "The most completions that one poll takes.")
        int pollBatch,
    @Param(
            key = "moderation",
            byDefault = "{}",
            doc = "Delays completion events, as ibv_modify_cq does.")
        Moderation moderation) {
  /** What has a CQ of its own. */
  public enum Owner {
    QP,
    THREAD,
    HOST
  }

  /** An event is raised when either bound is met. */
  public record Moderation(
      @Param(
              key = "count",
              byDefault = "0",
              min = "0",
              max = "65535",
              doc = "The event is raised after this many completions; 0 sets no count.")
          int count,
      @Param(
              key = "period",
              unit = Unit.TIME,
              byDefault = "0ns",
              max = "100ms",
              doc =
                  "The event is raised at most this long after the first completion; 0 sets no period.")
          long periodPs) {
    public boolean isOn() {
      return count > 1 || periodPs > 0;
    }
  }
}

package org.hcasim.lab.workload.program;

import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.workload.meter.FlowMeter;

/** How a workload that makes its own QPs comes by its verdict. */
public interface Judging {
  default void willPost(FlowMeter flow, long nowPs) {}

  /** The completion of a send request has been polled. */
  default void completed(FlowMeter flow, long nowPs) {}

  /** Whether there is nothing to judge. */
  default boolean isIdle() {
    return false;
  }

  Verdict verdict(long untilPs);
}

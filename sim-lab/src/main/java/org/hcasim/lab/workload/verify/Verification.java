package org.hcasim.lab.workload.verify;

import java.util.List;
import org.hcasim.hca.verbs.Context;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.plan.FlowPlacement;
import org.jspecify.annotations.Nullable;

/** Whether a workload's data is checked. The default methods check nothing. */
public interface Verification {
  Verification OFF = new Verification() {};

  /** The checks of one flow. Each is used by its own end's host. */
  record Checks(FlowCheck sender, FlowCheck receiver) {}

  /** Whether messages use the memory that {@code footprint} and {@code memory_regions} describe. */
  default boolean usesCommonBuffers() {
    return true;
  }

  /** Refuses flows whose payloads in flight would not fit in memory. */
  default void checkSize(List<FlowPlacement> placements) {}

  /** The buffers for a queue with up to {@code slots} messages in flight. */
  default MessageBuffers buffers(Context context, MessageBuffers common, int slots) {
    return common;
  }

  default Checks newChecks(FlowMeter flow, Context source, Context target) {
    return new Checks(FlowCheck.NONE, FlowCheck.NONE);
  }

  /** What was checked; null if nothing is. */
  default WorkloadExtras.@Nullable Verified result() {
    return null;
  }
}

package org.hcasim.lab.workload.setup;

import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.FlowPlacement;
import org.hcasim.lab.workload.receive.IncomingFlow;
import org.hcasim.lab.workload.send.Demand;
import org.hcasim.lab.workload.send.Flow;
import org.hcasim.lab.workload.send.SendGroup;

/** Decides which messages are sent, and when. */
public interface MessageSource {
  /** Called once for each group of sending threads, before it has any flow. */
  Demand demand(SendGroup group);

  /** A flow has been connected. */
  default void connected(FlowPlacement placement, Flow flow, IncomingFlow incoming) {}

  /** Every flow has been connected, and none has posted. */
  default void start() {}

  /** Adds its own fields of the result. */
  default void addResults(Meter meter, WorkloadExtras.Builder extras) {}

  /** Closes any file that it reads. */
  default void close() {}
}

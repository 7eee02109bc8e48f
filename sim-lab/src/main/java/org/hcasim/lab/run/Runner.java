package org.hcasim.lab.run;

import org.hcasim.core.TraceSink;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** Runs scenarios. Runs share nothing, so any number may go on at once. */
public final class Runner {
  private Runner() {}

  /** The scenario's hosts, fabric and faults, with nothing started on them. */
  public static Cluster cluster(Scenario scenario, @Nullable TraceSink trace) {
    return new ClusterBuilder(scenario, trace).build();
  }

  public static Result run(Scenario scenario) {
    return run(scenario, RunOptions.QUIET);
  }

  /**
   * Builds the hosts and fabric, and runs every workload to its end.
   *
   * @throws RefusedQueueException if an adapter will not create a queue
   */
  @SuppressWarnings("DoNotCallSuggester")
  public static Result run(Scenario scenario, RunOptions options) {
    throw new UnsupportedOperationException("hosts cannot be built yet");
  }
}

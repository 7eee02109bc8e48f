package org.hcasim.lab.run;

import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.Scenario;

/** Runs scenarios. Runs share nothing, so any number may go on at once. */
public final class Runner {
  private Runner() {}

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

package org.hcasim.lab.workload.exchange;

import java.util.List;
import java.util.Optional;
import org.hcasim.core.Finding;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.verdict.WorkloadLimits;

/**
 * A kind of workload that runs on a {@link Mesh}. Its constructor makes the threads and
 * connections. These methods look at many hosts, so they run only in a control action or after the
 * run.
 */
public interface Exchange {
  /** The share of its work that is done, from 0 to 1. */
  double progress();

  /** What it waits for, in a run that cannot go on although every QP is idle. */
  List<Finding> explainStall();

  /** False while work of its own is under way outside the mesh's threads, as on a GPU. */
  default boolean isIdle() {
    return true;
  }

  /** What keeps it from having more in flight, if that is not {@code depth}. */
  default Optional<WorkloadLimits.Limit> dependencies() {
    return Optional.empty();
  }

  /** Adds its own fields of the result. */
  void addResults(WorkloadExtras.Builder extras);

  /** What its numbers do not say. */
  default List<Finding> findings() {
    return List.of();
  }
}

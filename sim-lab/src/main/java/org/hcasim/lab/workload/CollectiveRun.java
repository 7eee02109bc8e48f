package org.hcasim.lab.workload;

import java.util.List;
import java.util.Optional;
import org.hcasim.core.Finding;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.workload.collective.CollectiveExchange;
import org.hcasim.lab.workload.kind.CollectiveKind;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/** A collective that runs alone on a cluster, cut as its caller chooses and not by its keys. */
public final class CollectiveRun {
  private final ExchangeWorkload workload;

  /** Runs it to its end, or until nothing can move. */
  public CollectiveRun(String name, WorkloadSpec spec, Cluster cluster, CollectiveKind kind) {
    workload =
        new ExchangeWorkload(
            0, new Plan(name, spec, cluster, kind), cluster, null, cluster.engine()::stop);
    if (kind.wiring().scope.firstRail()) {
      workload.judge.takeAllPortsAsUsed();
    }
    cluster.engine().run();
    // The events may run out before the end is announced, which is when a verdict is taken.
    if (workload.isFinished() && workload.verdict().isEmpty()) {
      workload.judgeUntil(workload.endPs());
    }
  }

  /** See {@link CollectiveExchange#nodeTimesNs}. */
  public List<Double> nodeTimesNs(int iterations) {
    return ((CollectiveExchange) workload.exchange).nodeTimesNs(iterations);
  }

  public List<Finding> failures() {
    return workload.meter.failures();
  }

  /** Empty if it did not end, or used no QP. */
  public Optional<Verdict> verdict() {
    return workload.verdict();
  }
}

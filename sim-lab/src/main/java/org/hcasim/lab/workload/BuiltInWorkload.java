package org.hcasim.lab.workload;

import java.util.Optional;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.result.workload.Granted;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Bottleneck;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.judge.WorkloadJudge;
import org.hcasim.lab.verdict.wording.VerdictText;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.meter.Tracer;
import org.hcasim.lab.workload.meter.Workload;
import org.hcasim.lab.workload.meter.WorkloadEnd;
import org.hcasim.lab.workload.plan.Plan;
import org.jspecify.annotations.Nullable;

/** A workload that a scenario describes by its keys. A subclass makes its queues and threads. */
abstract sealed class BuiltInWorkload implements Workload permits FlowWorkload, ExchangeWorkload {
  final Plan plan;
  final Cluster cluster;
  final Meter meter;
  final WorkloadJudge judge;
  final WorkloadEnd end;

  private @Nullable Bottleneck bottleneck;

  BuiltInWorkload(
      int number, Plan plan, Cluster cluster, @Nullable Tracer tracer, Runnable onFinished) {
    this.plan = plan;
    this.cluster = cluster;
    this.meter =
        new Meter(plan.name(), cluster, tracer, plan.spec().startPs(), plan.spec().warmupPs());
    this.judge = new WorkloadJudge(meter, cluster);
    this.end =
        new WorkloadEnd(
            cluster.engine(),
            number,
            () -> {
              // The verdict is read now, before other workloads go on to use the same hardware.
              bottleneck = judgeUntil(untilPs());
              finished();
              onFinished.run();
            });
  }

  /** Null if it has no QP. */
  abstract @Nullable Bottleneck judgeUntil(long untilPs);

  /** Sets the final state of each flow, and adds the fields that only some workloads have. */
  abstract void concludeFlows(WorkloadExtras.Builder extras);

  /** Null if it has no QP. */
  abstract @Nullable Granted granted();

  /** Runs when the run is over, before it concludes. */
  void runEnded() {}

  /** Runs when its end is announced. */
  void finished() {}

  @Override
  public final Meter meter() {
    return meter;
  }

  @Override
  public final long endPs() {
    return end.timePs();
  }

  @Override
  public final long longestNapPs() {
    return plan.sleeps() ? plan.spec().cq().moderation().periodPs() : 0;
  }

  @Override
  public final WorkloadResult conclude() {
    runEnded();
    Bottleneck limit = bottleneck != null ? bottleneck : judgeUntil(untilPs());
    WorkloadExtras.Builder extras = new WorkloadExtras.Builder();
    concludeFlows(extras);
    boolean whole = isFinished() && meter.failures().isEmpty();
    return meter.result(
        granted(), whole || limit == null ? limit : VerdictText.cutShort(limit), extras.build());
  }

  @Override
  public final Optional<Verdict> verdict() {
    return judge.verdict();
  }

  final long nowPs() {
    return cluster.engine().nowPs();
  }

  private long untilPs() {
    return Math.min(endPs(), nowPs());
  }
}

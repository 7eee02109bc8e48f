package org.hcasim.lab.workload;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.result.workload.Granted;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.verdict.Bottleneck;
import org.hcasim.lab.verdict.WorkloadLimits;
import org.hcasim.lab.verdict.limits.ExchangeLimits;
import org.hcasim.lab.verdict.limits.KeyedLimits;
import org.hcasim.lab.verdict.review.ExchangeReview;
import org.hcasim.lab.workload.exchange.Exchange;
import org.hcasim.lab.workload.exchange.Mesh;
import org.hcasim.lab.workload.exchange.MeshReview;
import org.hcasim.lab.workload.meter.Tracer;
import org.hcasim.lab.workload.plan.Plan;
import org.jspecify.annotations.Nullable;

/** A built-in workload whose messages depend on each other. */
final class ExchangeWorkload extends BuiltInWorkload {
  final Exchange exchange;
  private final Mesh mesh;
  private final EndAfterFailure afterFailure;

  ExchangeWorkload(
      int number, Plan plan, Cluster cluster, @Nullable Tracer tracer, Runnable onFinished) {
    super(number, plan, cluster, tracer, onFinished);
    this.mesh = new Mesh(plan, cluster, meter, end);
    this.exchange = KindClasses.exchange(mesh);
    this.afterFailure = new EndAfterFailure(mesh, exchange, number);
    meter.onFailure(afterFailure::failed);
    mesh.start();
  }

  @Override
  public double progress() {
    return isFinished() ? 1 : exchange.progress();
  }

  /** After a failure, all that depended on the failed request waits, and that needs no telling. */
  @Override
  public List<Finding> explainStall() {
    if (!meter.failures().isEmpty()) {
      return List.of();
    }
    return new MeshReview(mesh)
        .stall()
        .map(stall -> List.of(stall.finding(meter.path(), 0)))
        .orElseGet(exchange::explainStall);
  }

  @Override
  public List<Finding> findings() {
    List<Finding> findings = new ArrayList<>(exchange.findings());
    if (!mesh.connections().isEmpty()) {
      findings.addAll(ExchangeReview.of(plan, meter, new MeshReview(mesh).facts(), nowPs()));
    }
    return findings;
  }

  @Override
  @Nullable Bottleneck judgeUntil(long untilPs) {
    if (mesh.connections().isEmpty()) {
      return null;
    }
    MeshReview review = new MeshReview(mesh);
    WorkloadLimits limits =
        new ExchangeLimits(
            plan,
            meter.path(),
            new KeyedLimits(plan, meter, review.facts(), untilPs, didAllItsWork()),
            review.fullSendQueue(untilPs).or(exchange::dependencies));
    return judge.judge(limits, untilPs, review.judgedFlows(), review.servingThreads());
  }

  @Override
  void runEnded() {
    afterFailure.endIfAtRest();
  }

  @Override
  void concludeFlows(WorkloadExtras.Builder extras) {
    meter.flows().forEach(flow -> flow.conclude(didAllItsWork(), false));
    extras.received = plan.traffic().consumesReceives() ? mesh.received() : null;
    extras.verified = mesh.verified();
    exchange.addResults(extras);
  }

  @Override
  @Nullable Granted granted() {
    return mesh.granted();
  }

  private boolean didAllItsWork() {
    return isFinished() && !end.isAbandoned();
  }
}

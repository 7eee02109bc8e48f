package org.hcasim.lab.workload;

import java.util.List;
import java.util.function.ToLongFunction;
import org.hcasim.core.Finding;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.result.workload.Granted;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.verdict.Bottleneck;
import org.hcasim.lab.verdict.limits.KeyedLimits;
import org.hcasim.lab.verdict.review.Mismatches;
import org.hcasim.lab.verdict.review.QpCounts;
import org.hcasim.lab.verdict.review.QueueFacts;
import org.hcasim.lab.verdict.review.StallReview;
import org.hcasim.lab.verdict.review.StuckFlow;
import org.hcasim.lab.verdict.review.WorkloadReview;
import org.hcasim.lab.workload.meter.Tracer;
import org.hcasim.lab.workload.meter.Worker;
import org.hcasim.lab.workload.plan.FlowLayout;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.receive.ReceiverThread;
import org.hcasim.lab.workload.send.Flow;
import org.hcasim.lab.workload.setup.ConnectedFlows;
import org.hcasim.lab.workload.setup.MessageSource;
import org.hcasim.lab.workload.setup.Protocol;
import org.hcasim.lab.workload.setup.SetupInputs;
import org.hcasim.lab.workload.verify.DataVerification;
import org.hcasim.lab.workload.verify.Verification;
import org.jspecify.annotations.Nullable;

/** A built-in workload whose messages go in flows, each from a sending QP to one receiver. */
final class FlowWorkload extends BuiltInWorkload {
  private final Verification verification;
  private final MessageSource source;
  private final ConnectedFlows connected;
  private final double plannedMessages;

  FlowWorkload(
      int number, Plan plan, Cluster cluster, @Nullable Tracer tracer, Runnable onFinished) {
    super(number, plan, cluster, tracer, onFinished);
    meter.explainErrorsBy(new Mismatches(plan)::explain);
    end.expect(plan.flows());
    this.verification =
        cluster.verifyData() ? new DataVerification(plan, meter, cluster) : Verification.OFF;
    this.plannedMessages =
        plan.traffic().messages().values().stream().mapToDouble(Long::doubleValue).sum();
    FlowLayout layout = new FlowLayout(plan, cluster.fabric());
    this.source = KindClasses.source(plan.kind(), plan, layout, cluster);
    Protocol protocol = KindClasses.protocol(plan, cluster, meter, verification);
    this.connected =
        new ConnectedFlows(
            new SetupInputs(plan, cluster, meter, layout, source, protocol, verification, end));
  }

  @Override
  public double progress() {
    if (isFinished()) {
      return 1;
    }
    return plan.spec().durationPs() == null || !plan.reads("duration")
        ? meter.closed() / plannedMessages
        : plan.shareOfDuration(nowPs());
  }

  @Override
  public List<Finding> explainStall() {
    List<StuckFlow> stuck =
        connected.flows.stream()
            .filter(flow -> !flow.isFinished() && !flow.hasFailed())
            .map(
                flow ->
                    new StuckFlow(
                        flow.meter, flow.awaitsPoll(), flow.awaitsResponse(), flow.isHeldBack()))
            .toList();
    return StallReview.of(plan, meter, stuck);
  }

  @Override
  public List<Finding> findings() {
    return WorkloadReview.of(plan, meter, connected.facts(), nowPs(), cluster.verifyData());
  }

  @Override
  public void close() {
    source.close();
  }

  @Override
  Bottleneck judgeUntil(long untilPs) {
    return judge.judge(
        new KeyedLimits(plan, meter, connected.facts(), untilPs, isFinished()), untilPs);
  }

  @Override
  void concludeFlows(WorkloadExtras.Builder extras) {
    connected.receiverThreads().forEach(thread -> thread.drain(nowPs()));
    for (Flow flow : connected.flows) {
      flow.conclude();
      if (cluster.engine().ranDry()) {
        flow.check.conclude(nowPs());
      }
    }
    extras.received = plan.traffic().consumesReceives() ? sum(ReceiverThread::messages) : null;
    extras.dropped = plan.spec().qp().type().isReliable() ? null : QpCounts.dropped(meter);
    extras.srqLimitEvents = plan.srqLimit() > 0 ? sum(ReceiverThread::srqLimitEvents) : null;
    extras.verified = verification.result();
    source.addResults(meter, extras);
  }

  @Override
  Granted granted() {
    QueueFacts queues = connected.facts();
    return Granted.of(connected.flows.get(0).endpoint.qp, queues.cqEntries(), queues.usableDepth());
  }

  @Override
  void finished() {
    close();
    if (plan.spec().receiver().repostDelayPs() > 0) {
      connected.receiverThreads().forEach(thread -> thread.workers.forEach(Worker::wake));
    }
  }

  private long sum(ToLongFunction<ReceiverThread> count) {
    return connected.receiverThreads().stream().mapToLong(count).sum();
  }
}

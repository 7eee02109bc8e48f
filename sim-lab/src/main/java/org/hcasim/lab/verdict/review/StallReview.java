package org.hcasim.lab.verdict.review;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.hcasim.core.Finding;
import org.hcasim.lab.verdict.wording.StallText;
import org.hcasim.lab.verdict.wording.StallText.Because;
import org.hcasim.lab.workload.kind.RingKind;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.CompletionMode;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/** Finds out why the flows of a built-in workload have not finished. */
public final class StallReview {
  private final Plan plan;
  private final WorkloadSpec spec;
  private final Meter meter;
  private final List<StuckFlow> stuck;

  private StallReview(Plan plan, Meter meter, List<StuckFlow> stuck) {
    this.meter = meter;
    this.stuck = stuck;
    this.plan = plan;
    this.spec = plan.spec();
  }

  /**
   * Explains one flow, the likeliest to hold up the others: one that gets RNR NAKs, or else one
   * with messages in flight.
   */
  public static List<Finding> of(Plan plan, Meter meter, List<StuckFlow> stuck) {
    return stuck.stream()
        .min(
            Comparator.comparing(
                    (StuckFlow flow) -> flow.meter().source().view().rnrNaksSinceProgress() == 0)
                .thenComparing(flow -> flow.meter().inFlight() == 0)
                .thenComparing(StuckFlow::heldBack))
        .map(
            flow ->
                List.of(
                    new StallReview(plan, meter, stuck)
                        .stall(flow)
                        .finding(meter.path(), stuck.size() - 1)))
        .orElse(List.of());
  }

  private Stall stall(StuckFlow flow) {
    return Stall.ofQpOrHost(flow.meter(), noReceives())
        .orElseGet(() -> new Stall(flow.meter(), ofWorkload(flow)));
  }

  private StallText ofWorkload(StuckFlow flow) {
    if (flow.awaitsResponse()) {
      return StallText.response(noResponse(flow.meter()));
    }
    if (flow.awaitsPoll()) {
      return StallText.poll(plan.holdsEvents() ? moderation() : Because.CQ_EXHAUSTED);
    }
    if (isRingAsleep()) {
      return StallText.sleepingRank(spec.signalEvery());
    }
    if (flow.heldBack()) {
      return StallText.PREVIOUS_RANK;
    }
    return flow.meter().inFlight() > 0
        ? StallText.signal(spec.signalEvery(), spec.depth())
        : StallText.OTHER_QPS;
  }

  private boolean isRingAsleep() {
    return plan.kind() instanceof RingKind
        && plan.wakesForSolicitedOnly()
        && spec.signalEvery() > 1
        && stuck.stream().anyMatch(flow -> flow.heldBack() && flow.meter().inFlight() > 0)
        && meter.flows().stream().allMatch(flow -> Stall.stopped(flow.target()).isEmpty());
  }

  private Because noResponse(FlowMeter flow) {
    Optional<Because> stopped = Stall.stopped(flow.target());
    if (stopped.isPresent()) {
      return stopped.get();
    }
    long dropped = flow.source().view().droppedMessages() + flow.target().view().droppedMessages();
    if (dropped > 0 || (!spec.qp().type().isReliable() && !plan.holdsEvents())) {
      Mismatches mismatches = new Mismatches(plan);
      return Because.dropped(mismatches.pathMtu().or(mismatches::lateStart));
    }
    if (plan.holdsEvents()) {
      return moderation();
    }
    boolean ownTimeout = spec.receiver().ownQp().timeout() != null;
    return plan.wakesForSolicitedOnly()
        ? noReceives()
        : Because.responseLost(ownTimeout ? "receiver.qp.timeout" : "qp.timeout");
  }

  private Because noReceives() {
    if (spec.receiver().depth() == 0) {
      return Because.NO_RECEIVES;
    }
    if (plan.receiverCompletion() == CompletionMode.EVENT && plan.holdsEvents()) {
      return moderation();
    }
    return plan.wakesForSolicitedOnly() ? Because.NOT_SOLICITED : Because.NO_MORE_RECEIVES;
  }

  private Because moderation() {
    return Because.moderation(spec.cq().moderation().count());
  }
}

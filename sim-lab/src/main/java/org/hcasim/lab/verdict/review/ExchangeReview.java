package org.hcasim.lab.verdict.review;

import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.lab.verdict.wording.NoEffect;
import org.hcasim.lab.verdict.wording.WorkloadFindings;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.CompletionMode;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/**
 * What {@link WorkloadReview} finds, for a workload whose messages depend on each other. Such a
 * kind refuses most of the keys that it does not read.
 */
public final class ExchangeReview {
  private ExchangeReview() {}

  public static List<Finding> of(Plan plan, Meter meter, QueueFacts queues, long nowPs) {
    WorkloadSpec spec = plan.spec();
    WorkloadFindings findings = new WorkloadFindings(meter.path());
    ChangedKeys keys = new ChangedKeys(plan, findings);
    keys.unusedUnlessRead(NoEffect.NOT_PAIRS, "shift");
    keys.unusedUnlessRead(NoEffect.NOT_RANDOM, "peers");
    keys.unusedUnless(
        plan.sleeps() || plan.receiverCompletion() == CompletionMode.EVENT,
        NoEffect.NO_EVENTS,
        "cq.moderation");
    keys.unusedUnless(
        plan.traffic().consumesReceives(),
        NoEffect.NO_RECEIVES,
        "receiver.depth",
        "receiver.repost_delay",
        "receiver.srq");
    new TransportReview(plan, meter, nowPs, findings, keys).review();
    if (spec.qp().maxSendWr() != null) {
      findings.granted("qp.max_send_wr", spec.qp().maxSendWr(), queues.sender().maxSendWr());
    }
    queues.reviewInlineAndCq(plan, findings);
    if (plan.maxInlineBytes() > 0
        && (!plan.traffic().canInline() || plan.traffic().minBytes() > plan.inlineUpToBytes())) {
      findings.nothingInlined();
    }
    if (spec.warmupPs() > 0 && meter.messages() == 0 && meter.operations().ended() > 0) {
      findings.nothingMeasured();
    }
    return findings.list();
  }
}

package org.hcasim.lab.verdict.review;

import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.lab.verdict.wording.NoEffect;
import org.hcasim.lab.verdict.wording.WorkloadFindings;
import org.hcasim.lab.workload.kind.RingKind;
import org.hcasim.lab.workload.kind.Traffic;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.CompletionMode;
import org.hcasim.lab.workload.spec.CqSpec;
import org.hcasim.lab.workload.spec.Pattern;
import org.hcasim.lab.workload.spec.ReceiverQpSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec.Contexts;
import org.hcasim.lab.workload.spec.WorkloadSpec.QpOrder;
import org.hcasim.lab.workload.spec.message.Op;

/** Finds a workload's keys that had no effect on the run, were rounded, or look like mistakes. */
public final class WorkloadReview {
  private final Plan plan;
  private final WorkloadSpec spec;
  private final QueueFacts queues;
  private final WorkloadFindings findings;
  private final ChangedKeys keys;

  private WorkloadReview(Plan plan, QueueFacts queues, WorkloadFindings findings) {
    this.plan = plan;
    this.spec = plan.spec();
    this.queues = queues;
    this.findings = findings;
    this.keys = new ChangedKeys(plan, findings);
  }

  public static List<Finding> of(
      Plan plan, Meter meter, QueueFacts queues, long nowPs, boolean verifyData) {
    WorkloadFindings findings = new WorkloadFindings(meter.path());
    new WorkloadReview(plan, queues, findings).review(meter, nowPs, verifyData);
    return findings.list();
  }

  private void review(Meter meter, long nowPs, boolean verifyData) {
    reviewPattern();
    reviewPosting();
    reviewReceiving();
    new TransportReview(plan, meter, nowPs, findings, keys).review();
    reviewGrants();
    if (spec.warmupPs() > 0 && meter.messages() == 0 && meter.closed() > 0) {
      findings.nothingMeasured();
    }
    keys.unusedUnless(!verifyData, NoEffect.VERIFY_DATA, "footprint", "memory_regions");
    long dropped = QpCounts.dropped(meter);
    if (dropped > 0) {
      findings.dropped(dropped);
    }
  }

  private void reviewPattern() {
    keys.unusedUnlessRead(NoEffect.NOT_PAIRS, "shift");
    keys.unusedUnlessRead(NoEffect.NOT_RANDOM, "peers");
    keys.unusedUnlessRead(NoEffect.NOT_RING, "slice");
    keys.unusedUnlessRead(NoEffect.NOT_TRACE, "trace_sha256");
    keys.unused(NoEffect.NOT_GOAL, "schedule_sha256", "eager_limit");
    keys.unusedUnlessRead(
        NoEffect.SET_BY_TRACE, "op", "size", "messages_per_qp", "duration", "arrival");
    if (plan.kind() instanceof RingKind ring) {
      long bytes = ring.sliceBytes() * ring.slicesPerStep() * ring.ranks() * spec.qps();
      if (bytes != ring.bufferBytes()) {
        findings.ringSizeRounded(bytes);
      }
    }
  }

  private void reviewPosting() {
    Traffic traffic = plan.traffic();
    boolean onlyAtomics = traffic.hasOnlyAtomics();
    if (onlyAtomics && plan.reads("size") && traffic.maxBytes() != Op.ATOMIC_BYTES) {
      findings.noEffect("size", NoEffect.ATOMIC_SIZE);
    }
    keys.unusedUnless(!onlyAtomics, NoEffect.ATOMIC_SGES, "sges");
    long leastBytes =
        plan.isRpc()
            ? Math.min(traffic.minBytes(), spec.rpc().responseBytes())
            : traffic.minBytes();
    if (!traffic.canInline() && Boolean.TRUE.equals(spec.inline())) {
      findings.noEffect("inline", NoEffect.NO_PAYLOAD);
    } else if (plan.maxInlineBytes() > 0
        && (!traffic.canInline() || leastBytes > plan.inlineUpToBytes())) {
      findings.nothingInlined();
    }
    if (spec.postList() > spec.depth()) {
      findings.postListCut(spec.depth());
    }
    // A thread_depth that is only just reached still forces a signal, and can delay a post list.
    long mostInFlight = (long) queues.mostQpsOfThread() * spec.depth();
    if (spec.threadDepth() != null
        && spec.signalEvery() > 0
        && spec.threadDepth() >= mostInFlight + Math.min(spec.postList(), spec.depth())) {
      findings.noEffect("thread_depth", NoEffect.DEPTH_IS_LOWER);
    }
    boolean picks = queues.mostQpsOfThread() > 1 && plan.reads("qp_order");
    if (!picks && plan.qpOrder() == QpOrder.RANDOM && spec.pattern() != Pattern.RANDOM) {
      findings.noEffect("qp_order", NoEffect.NO_CHOICE_OF_QP);
    }
    if (spec.threads() == 1 && plan.contexts() == Contexts.SHARED) {
      findings.noEffect(
          spec.cq().per() == CqSpec.Owner.HOST ? "cq.per" : "context", NoEffect.ONE_THREAD);
    }
    keys.unusedUnless(plan.sleeps(), NoEffect.NO_EVENTS, "cq.moderation");
  }

  private void reviewReceiving() {
    if (!plan.traffic().consumesReceives()) {
      keys.unused(
          NoEffect.NO_RECEIVES,
          "receiver.depth",
          "receiver.repost_delay",
          "receiver.srq",
          "receiver.srq_limit",
          "receiver.start",
          "solicited");
      if (plan.receiverThreads() != spec.threads()) {
        findings.noEffect("receiver.threads", NoEffect.NO_RECEIVES);
      }
      if (plan.receiverCompletion() != spec.completion()) {
        findings.noEffect("receiver.completion", NoEffect.NO_RECEIVES);
      }
    } else {
      keys.unusedUnless(plan.sharesReceives(), NoEffect.NO_SRQ, "receiver.srq_limit");
      keys.unusedUnless(
          plan.receiverCompletion() == CompletionMode.EVENT, NoEffect.RECEIVER_POLLS, "solicited");
      if (queues.receiverThreads() < plan.receiverThreads()
          && plan.receiverThreads() != spec.threads()) {
        findings.receiverThreadsCut(queues.receiverThreads());
      }
    }
    keys.unusedUnlessRead(NoEffect.NOT_RPC, "rpc");
    keys.unusedUnless(
        !plan.isRpc() || spec.rpc().movedBytes() > 0, NoEffect.NO_TRANSFER, "rpc.transfer_size");
  }

  private void reviewGrants() {
    QpCaps sender = queues.sender();
    if (!queues.sendQueueShared() || spec.qp().maxSendWr() != null) {
      findings.granted("qp.max_send_wr", plan.maxSendWr(), sender.maxSendWr());
    }
    if (queues.sharedQueueTight()) {
      findings.depthShared();
    }
    queues.reviewInlineAndCq(plan, findings);
    ReceiverQpSpec own = spec.receiver().ownQp();
    if (plan.isRpc() && own.maxSendWr() != null) {
      findings.granted("receiver.qp.max_send_wr", own.maxSendWr(), queues.receiver().maxSendWr());
    }
    if (plan.isRpc() && own.maxInlineBytes() != null && own.maxInlineBytes() > 0) {
      findings.granted(
          "receiver.qp.max_inline_data", own.maxInlineBytes(), queues.receiver().maxInlineData());
    }
    if (queues.usableDepth() < spec.depth()) {
      findings.depthCut(queues.usableDepth(), sender.maxSendWr());
    }
  }
}

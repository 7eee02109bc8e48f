package org.hcasim.lab.verdict.review;

import org.hcasim.lab.verdict.wording.NoEffect;
import org.hcasim.lab.verdict.wording.WorkloadFindings;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.QpSpec;
import org.hcasim.lab.workload.spec.ReceiverQpSpec;
import org.hcasim.lab.workload.spec.Registration;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/**
 * The part of a {@link WorkloadReview} that covers {@code qp}, {@code receiver.qp} and {@code
 * fence}.
 */
final class TransportReview {
  private static final int DEFAULT_TIMEOUT = 14;

  private final WorkloadFindings findings;
  private final ChangedKeys keys;
  private final Plan plan;
  private final WorkloadSpec spec;
  private final ReceiverQpSpec own;
  private final QpCounts senders;
  private final QpCounts receivers;
  private final boolean failed;
  private final long elapsedPs;
  private final Mismatches mismatches;
  private final OrderReview order;

  TransportReview(Plan plan, Meter meter, long nowPs, WorkloadFindings findings, ChangedKeys keys) {
    this.findings = findings;
    this.keys = keys;
    this.plan = plan;
    this.spec = plan.spec();
    this.own = spec.receiver().ownQp();
    this.senders = QpCounts.of(meter, FlowMeter::source);
    this.receivers = QpCounts.of(meter, FlowMeter::target);
    this.failed = !meter.failures().isEmpty();
    this.elapsedPs = nowPs - spec.startPs();
    this.mismatches = new Mismatches(plan);
    this.order = new OrderReview(spec.qp(), meter, plan.fabric(), findings);
  }

  void review() {
    reviewRnr();
    reviewRetries();
    reviewReads();
    reviewMtu();
    order.review();
    keys.unusedUnlessRead(
        NoEffect.NO_SERVER,
        "receiver.qp.max_send_wr",
        "receiver.qp.max_send_sge",
        "receiver.qp.max_inline_data");
    keys.unusedUnless(
        plan.isRpc() || spec.qp().type().isReliable(),
        NoEffect.END_SENDS_NOTHING,
        "receiver.qp.sl");
  }

  /** The end that lacks a receive sets the RNR timer, and the other end counts the retries. */
  private void reviewRnr() {
    boolean toSenders = senders.rnrNaks() > 0;
    boolean toReceivers = receivers.rnrNaks() > 0;
    NoEffect none = plan.traffic().consumesReceives() ? NoEffect.NO_RNR_NAK : NoEffect.NO_RECEIVES;
    keys.unusedUnless(
        toReceivers || (toSenders && own.minRnrTimer() == null),
        toSenders ? NoEffect.RECEIVER_HAS_RNR_TIMER : none,
        "qp.min_rnr_timer");
    keys.unusedUnless(toSenders || toReceivers, none, "qp.rnr_retry");
    keys.unusedUnless(toSenders, none, "receiver.qp.min_rnr_timer");
    keys.unusedUnless(toReceivers, NoEffect.END_GOT_NO_RNR_NAK, "receiver.qp.rnr_retry");
    if (toSenders || receivers.dropped() > 0) {
      mismatches.lateStart().ifPresent(findings::mismatch);
    }
  }

  private void reviewRetries() {
    if (!spec.qp().type().isReliable()) {
      keys.unused(
          NoEffect.NO_ACKS,
          "qp.timeout",
          "qp.retry_cnt",
          "qp.retransmit",
          "receiver.qp.timeout",
          "receiver.qp.retry_cnt");
      return;
    }
    NoEffect reason = NoEffect.NOTHING_RESENT;
    int timeout = spec.qp().timeout();
    boolean bySenders = senders.resent() || failed;
    boolean byReceivers = plan.isRpc() && (receivers.resent() || failed);
    keys.unusedUnless(
        bySenders
            || byReceivers
            || couldExpire(DEFAULT_TIMEOUT, timeout, senders)
            || (plan.isRpc() && couldExpire(DEFAULT_TIMEOUT, timeout, receivers)),
        reason,
        "qp.timeout");
    keys.unusedUnless(bySenders || byReceivers, reason, "qp.retry_cnt");
    reason = plan.isRpc() ? NoEffect.END_RESENT_NOTHING : NoEffect.NO_SERVER;
    keys.unusedUnless(
        byReceivers
            || (plan.isRpc() && couldExpire(timeout, plan.receiverEnd().timeout(), receivers)),
        reason,
        "receiver.qp.timeout");
    keys.unusedUnless(byReceivers, reason, "receiver.qp.retry_cnt");
  }

  /** Whether the default timeout could have expired in a run in which the given one did not. */
  private boolean couldExpire(int byDefault, int given, QpCounts end) {
    boolean sooner = byDefault != 0 && (given == 0 || byDefault < given);
    return sooner && (!end.idle() || elapsedPs >= QpSpec.TIMEOUT_UNIT_PS << byDefault);
  }

  private void reviewReads() {
    boolean reads = plan.traffic().hasReadsOrAtomics();
    if (!plan.usesReadLimit() && plan.maxRdAtomic() != plan.usualRdAtomic()) {
      findings.noEffect("qp.max_rd_atomic", NoEffect.NO_READS);
    }
    keys.unusedUnless(
        plan.serverReads() || (reads && own.maxDestRdAtomic() == null),
        NoEffect.END_ISSUES_NO_READS,
        "receiver.qp.max_rd_atomic");
    keys.unusedUnless(reads, NoEffect.END_SERVES_NO_READS, "receiver.qp.max_dest_rd_atomic");
    mismatches.readLimit().ifPresent(findings::mismatch);
    reviewReadGrants(reads);
    // On bnxt_re a fence waits for every earlier request, and on mlx5 also for key updates.
    keys.unusedUnless(
        reads || senders.fenced() || spec.registration() != Registration.NONE,
        NoEffect.NOTHING_TO_FENCE,
        "fence");
  }

  private void reviewReadGrants(boolean reads) {
    Integer ownIssued = own.maxRdAtomic();
    Integer ownServed = own.maxDestRdAtomic();
    if (reads) {
      findings.granted("qp.max_rd_atomic", plan.maxRdAtomic(), plan.grantedRdAtomic());
    } else if (plan.serverReads() && ownIssued == null) {
      findings.granted(
          "qp.max_rd_atomic", plan.maxRdAtomic(), plan.receiverReads.issued(plan.maxRdAtomic()));
    }
    if (ownIssued != null && (plan.serverReads() || (reads && ownServed == null))) {
      findings.granted(
          "receiver.qp.max_rd_atomic", ownIssued, plan.receiverReads.issued(ownIssued));
    }
    if (ownServed != null && reads) {
      findings.granted(
          "receiver.qp.max_dest_rd_atomic", ownServed, plan.receiverReads.served(ownServed));
    }
  }

  private void reviewMtu() {
    if (spec.qp().type() == QpSpec.Type.UD) {
      NoEffect reason = NoEffect.UD_MTU;
      keys.unusedUnless(plan.pathMtuBytes() == plan.fabricMtuBytes(), reason, "qp.path_mtu");
      keys.unused(reason, "receiver.qp.path_mtu");
      return;
    }
    checkAgainstFabric("qp.path_mtu", plan.pathMtuBytes());
    if (own.pathMtuBytes() != null) {
      checkAgainstFabric("receiver.qp.path_mtu", own.pathMtuBytes());
    }
    mismatches.pathMtu().ifPresent(findings::mismatch);
  }

  private void checkAgainstFabric(String key, int mtuBytes) {
    if (mtuBytes > plan.fabricMtuBytes()) {
      findings.aboveFabricMtu(key, mtuBytes, plan.fabricMtuBytes());
    }
  }
}

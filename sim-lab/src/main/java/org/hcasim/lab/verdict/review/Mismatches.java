package org.hcasim.lab.verdict.review;

import java.util.Optional;
import org.hcasim.hca.verbs.Status;
import org.hcasim.lab.verdict.wording.MismatchText;
import org.hcasim.lab.workload.endpoint.ConnectionAttributes;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.QpSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/** Finds the settings in which a workload's two ends disagree. Each is a {@link MismatchText}. */
public final class Mismatches {
  private final Plan plan;
  private final WorkloadSpec spec;
  private final ConnectionAttributes sender;
  private final ConnectionAttributes receiver;

  public Mismatches(Plan plan) {
    this.plan = plan;
    this.spec = plan.spec();
    this.sender = plan.senderEnd();
    this.receiver = plan.receiverEnd();
  }

  /** The mismatch that explains a message which ended in this status at this time. */
  public Optional<String> explain(Status status, long timePs) {
    return switch (status) {
      case REM_INV_REQ_ERR, BAD_RESP_ERR, WR_FLUSH_ERR -> pathMtu().or(this::readLimit);
      case RNR_RETRY_EXC_ERR ->
          timePs <= spec.receiver().firstPostPs() ? lateStart() : Optional.empty();
      default -> Optional.empty();
    };
  }

  /** Path MTUs that differ, if some message is longer than the smaller. */
  Optional<String> pathMtu() {
    int leastBytes = Math.min(sender.pathMtuBytes(), receiver.pathMtuBytes());
    if (spec.qp().type() == QpSpec.Type.UD
        || sender.pathMtuBytes() == receiver.pathMtuBytes()
        || plan.largestTransferBytes() <= leastBytes) {
      return Optional.empty();
    }
    return Optional.of(
        MismatchText.pathMtu(
            sender.pathMtuBytes(), receiver.pathMtuBytes(), spec.qp().type().isReliable()));
  }

  /** One end may issue more reads and atomics at once than the other serves. */
  public Optional<String> readLimit() {
    if (plan.traffic().hasReadsOrAtomics()
        && plan.grantedRdAtomic() > plan.receiverReads.served(receiver.maxDestRdAtomic())) {
      boolean given = spec.receiver().ownQp().maxDestRdAtomic() != null;
      String key = given ? "receiver.qp.max_dest_rd_atomic" : "receiver.qp.max_rd_atomic";
      return Optional.of(
          MismatchText.senderReads(key, receiver.maxDestRdAtomic(), plan.grantedRdAtomic()));
    }
    if (plan.serverReads()
        && plan.receiverReads.issued(receiver.maxRdAtomic())
            > plan.senderReads.served(sender.maxDestRdAtomic())) {
      return Optional.of(
          MismatchText.serverReads(receiver.maxRdAtomic(), sender.maxDestRdAtomic()));
    }
    return Optional.empty();
  }

  /** The senders begin before any receive is posted. */
  public Optional<String> lateStart() {
    long firstPostPs = spec.receiver().firstPostPs();
    if (firstPostPs <= spec.startPs() || !plan.traffic().consumesReceives()) {
      return Optional.empty();
    }
    return Optional.of(MismatchText.lateStart(firstPostPs, spec.qp().type().isReliable()));
  }
}

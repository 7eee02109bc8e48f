package org.hcasim.lab.verdict.review;

import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.lab.verdict.wording.WorkloadFindings;
import org.hcasim.lab.workload.plan.Plan;

/**
 * The queues and threads that a workload ended up with.
 *
 * @param mostQpsOfThread the most QPs that one sending thread has
 * @param receiverThreads the most receiving threads that one host has work for
 * @param sender what the driver granted to the first flow's sending QP
 * @param receiver the same for its receiving QP
 * @param usableDepth {@code depth}, or the messages that the send queue holds if that is less
 * @param sendQueueShared whether the first flow's UD QP also sends to other peers
 * @param sharedQueueTight whether any such QP is too small for {@code depth} messages to each peer
 */
public record QueueFacts(
    int mostQpsOfThread,
    int receiverThreads,
    QpCaps sender,
    QpCaps receiver,
    int usableDepth,
    int cqEntries,
    boolean sendQueueShared,
    boolean sharedQueueTight) {
  /** Reports the inline room and the CQ size, if they are not what was asked for. */
  void reviewInlineAndCq(Plan plan, WorkloadFindings findings) {
    if (plan.maxInlineBytes() > 0) {
      findings.granted("qp.max_inline_data", plan.maxInlineBytes(), sender.maxInlineData());
    }
    if (plan.spec().cq().entries() != null) {
      findings.granted("cq.entries", plan.spec().cq().entries(), cqEntries);
    }
  }
}

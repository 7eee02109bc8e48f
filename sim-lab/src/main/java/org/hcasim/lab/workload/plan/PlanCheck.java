package org.hcasim.lab.workload.plan;

import java.util.List;
import java.util.Set;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.workload.kind.ExchangeKind;
import org.hcasim.lab.workload.kind.Pair;
import org.hcasim.lab.workload.kind.Participants;
import org.hcasim.lab.workload.kind.Traffic;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.hcasim.lab.workload.spec.QpSpec;
import org.hcasim.lab.workload.spec.Registration;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;

/** Refuses keys that do not go together, once their defaults and the adapters are known. */
final class PlanCheck {
  private final Plan plan;
  private final WorkloadSpec spec;
  private final Traffic traffic;

  private PlanCheck(Plan plan) {
    this.plan = plan;
    this.spec = plan.spec();
    this.traffic = plan.traffic();
  }

  static void check(Plan plan) {
    PlanCheck check = new PlanCheck(plan);
    check.checkTransport();
    check.checkMessages();
    check.checkMemory();
  }

  private void checkTransport() {
    QpSpec.Type type = spec.qp().type();
    Set<Op> carried =
        switch (type) {
          case RC -> Set.of(Op.values());
          case XRC ->
              Set.of(Op.WRITE, Op.WRITE_IMM, Op.SEND, Op.READ, Op.FETCH_ADD, Op.COMPARE_SWAP);
          case UC -> Set.of(Op.WRITE, Op.WRITE_IMM, Op.SEND, Op.RPC);
          case UD -> Set.of(Op.SEND, Op.RPC);
        };
    for (Op op : traffic.ops()) {
      BadKeyException.check(
          carried.contains(op),
          "qp.type",
          Names.of(type) + " cannot carry the op " + Names.of(op) + "; rc can");
    }
    boolean isRc = type == QpSpec.Type.RC;
    BadKeyException.check(
        isRc || spec.registration() == Registration.NONE, "registration", "needs qp.type rc");
    BadKeyException.check(
        isRc || !plan.isRpc() || spec.rpc().movedBytes() == 0, "rpc.transfer", "needs qp.type rc");
    BadKeyException.check(type.isReliable() || !spec.fence(), "fence", "needs qp.type rc or xrc");
    BadKeyException.check(
        type != QpSpec.Type.UD || plan.largestTransferBytes() <= plan.fabricMtuBytes(),
        traffic.maxBytes() > plan.fabricMtuBytes() ? "size" : "rpc.response_size",
        "a ud message is one packet, so it cannot be above the MTU of "
            + plan.fabricMtuBytes()
            + " bytes");
    BadKeyException.check(
        !plan.usesReadLimit() || plan.maxRdAtomic() <= plan.rdAtomicLimit(),
        "qp.max_rd_atomic",
        "these adapters allow at most "
            + plan.rdAtomicLimit()
            + " (max_qp_init_rd_atom of the requester, max_qp_rd_atom of the responder)");
  }

  private void checkMemory() {
    // In an exchange either end may post, so a host's memory follows its threads' duty.
    if (!(plan.kind() instanceof ExchangeKind)) {
      for (Pair pair : traffic.messages().keySet()) {
        spec.memory().from().checkOn(pair.from(), "memory");
        spec.memory().to().checkOn(pair.to(), "memory");
      }
    }
    BadKeyException.check(
        !plan.forcesInline() || spec.memory().from() != MemoryKind.GPU,
        "inline",
        "the CPU copies inline data, and cannot read a GPU's memory; leave this key out, or change memory");
  }

  private void checkMessages() {
    BadKeyException.check(
        !plan.isRpc() || traffic.ops().size() == 1,
        "op",
        "rpc cannot be mixed with other operations; give it a workload of its own");
    BadKeyException.check(
        plan.isRpc() || spec.registration() != Registration.REMOTE_INVALIDATE,
        "registration",
        "remote_invalidate rides on a response, so op must be rpc");
    BadKeyException.check(
        plan.maxSendWr() >= spec.registration().requestsPerMessage(),
        "qp.max_send_wr",
        "must be at least "
            + spec.registration().requestsPerMessage()
            + ", the requests of one message");
    BadKeyException.check(
        plan.sges() <= plan.maxSendSge(), "sges", "must not be above qp.max_send_sge");
    Integer serverEntries = spec.receiver().ownQp().maxSendWr();
    BadKeyException.check(
        !plan.isRpc() || serverEntries == null || serverEntries >= spec.rpc().entriesPerCall(),
        "receiver.qp.max_send_wr",
        "must be at least 2, since the server posts a write and its response together");
    long leastBytes = spec.memoryRegions() * plan.largestTransferBytes();
    BadKeyException.check(
        spec.footprintBytes() == null || spec.footprintBytes() >= leastBytes,
        "footprint",
        "must be at least "
            + leastBytes
            + " bytes, for the largest message to fit in each memory region");
    BadKeyException.check(
        spec.arrival() == null || spec.arrival().bitsPerSecond() == null || traffic.maxBytes() > 0,
        "arrival.bandwidth",
        "empty messages have no bandwidth; give arrival.rate");
    for (int threads : List.of(spec.threads(), plan.receiverThreads())) {
      BadKeyException.check(
          traffic.senders() * threads * spec.memoryRegions() <= Participants.MAX_FLOWS,
          spec.memoryRegions() > 1 ? "memory_regions" : "threads",
          "hosts times threads times memory regions is past the limit of "
              + Participants.MAX_FLOWS);
    }
  }
}

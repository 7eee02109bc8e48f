package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.family.mthca.layout.MthcaCqe;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.WorkCompletion;
import org.jspecify.annotations.Nullable;

/** A CQ of the user or kernel driver. */
public abstract class MthcaCq extends InfiniHostCq {
  /** The QPs that complete here. */
  final QpTable<MthcaQp> qps = new QpTable<>();

  protected MthcaCq(MthcaContext adapter, int entries) {
    super(adapter, entries);
  }

  /** What becomes of an error CQE, once the WQE at this address has been retired. */
  protected abstract Outcome afterError(byte[] cqe, long wqeAddress);

  @Override
  protected Outcome complete(byte[] cqe, WorkCompletion completion) {
    MthcaQp qp = qps.get(Bytes.getInt(cqe, MthcaCqe.QPN));
    if (qp == null) {
      return Outcome.UNPLACED;
    }
    MthcaCqeReader.read(cqe, completion);
    if (MthcaCqe.isSend(cqe)) {
      if (adapter.kernel() && !MthcaCqe.isError(cqe) && isAtomic(completion.opcode)) {
        completion.byteCount = Long.BYTES;
      }
      return retire(qp.sends(), qp.sends().shape.slotAt(wqeWord(cqe)), cqe, completion);
    }
    if (qp.srq != null) {
      return qp.srq.retire(cqe, completion) ? Outcome.CONSUMED : Outcome.UNPLACED;
    }
    // Some firmware reports the final slot as the one before the first.
    WorkRing receives = qp.receives();
    int slot = receives.shape.slotAt(wqeWord(cqe));
    return retire(receives, slot < 0 ? receives.shape.entries() - 1 : slot, cqe, completion);
  }

  @Override
  protected void handBack(long entryAddress) {
    memory.writeByte(entryAddress + MthcaCqe.OWNER, MthcaCqe.OWNED_BY_ADAPTER);
  }

  /** Removes the unpolled CQEs of a QP that is being reset, and frees their SRQ slots. */
  void clean(int qpn, @Nullable MthcaSrq srq) {
    dropEntries(
        cqe -> {
          boolean ofThisQp = Bytes.getInt(cqe, MthcaCqe.QPN) == qpn;
          if (ofThisQp && srq != null && !MthcaCqe.isSend(cqe)) {
            srq.retire(cqe, new WorkCompletion());
          }
          return ofThisQp;
        });
  }

  private Outcome retire(WorkRing ring, int slot, byte[] cqe, WorkCompletion completion) {
    if (!ring.shape.hasSlot(slot)) {
      return Outcome.UNPLACED;
    }
    completion.wrId = ring.retireThrough(slot);
    return MthcaCqe.isError(cqe) ? afterError(cqe, ring.slotAddress(slot)) : Outcome.CONSUMED;
  }

  private static int wqeWord(byte[] cqe) {
    return Bytes.getInt(cqe, MthcaCqe.WQE);
  }

  private static boolean isAtomic(CompletionOpcode opcode) {
    return opcode == CompletionOpcode.COMP_SWAP || opcode == CompletionOpcode.FETCH_ADD;
  }
}

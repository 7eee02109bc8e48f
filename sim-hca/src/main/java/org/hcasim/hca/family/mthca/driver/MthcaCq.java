package org.hcasim.hca.family.mthca.driver;

import com.google.common.annotations.VisibleForTesting;
import org.hcasim.hca.family.mthca.layout.MthcaCqe;
import org.hcasim.hca.family.mthca.layout.MthcaDoorbell;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RecordType;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.WorkCompletion;
import org.jspecify.annotations.Nullable;

/** A CQ of the user or kernel driver. */
public final class MthcaCq extends InfiniHostCq {
  /** The QPs that complete here. */
  final QpTable<MthcaQp> qps = new QpTable<>();

  private final RecordTable records;
  private final RecordTable.Entry consumerRecord;
  private final RecordTable.Entry armRecord;
  private int armSequence = 1;

  MthcaCq(MthcaContext adapter, RecordTable records, int entries) {
    super(adapter, entries);
    this.records = records;
    consumerRecord = records.allot(RecordType.CQ_CONSUMER, number());
    armRecord = records.allot(RecordType.CQ_ARM, number());
    createOnAdapter(consumerRecord.index());
  }

  /** The address of Arbel's doorbell record for the consumer index. */
  @VisibleForTesting
  public long consumerRecordAddress() {
    return consumerRecord.address();
  }

  @VisibleForTesting
  public long armRecordAddress() {
    return armRecord.address();
  }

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
      return retire(qp.sends, qp.sends.shape.slotAt(wqeWord(cqe)), cqe, completion);
    }
    if (qp.srq != null) {
      return qp.srq.retire(cqe, completion) ? Outcome.CONSUMED : Outcome.UNPLACED;
    }
    // Some firmware reports the final slot as the one before the first.
    int slot = qp.receives.shape.slotAt(wqeWord(cqe));
    return retire(qp.receives, slot < 0 ? qp.receives.shape.entries() - 1 : slot, cqe, completion);
  }

  @Override
  protected void handBack(long entryAddress) {
    memory.writeByte(entryAddress + MthcaCqe.OWNER, MthcaCqe.OWNED_BY_ADAPTER);
  }

  @Override
  protected void announceConsumed(int count) {
    if (adapter.isTavor()) {
      super.announceConsumed(count);
    } else {
      memory.writeInt(consumerRecord.address(), consumerIndex());
    }
  }

  @Override
  protected void ringArm(boolean solicitedOnly) {
    if (adapter.isTavor()) {
      super.ringArm(solicitedOnly);
      return;
    }
    int command = solicitedOnly ? MthcaDoorbell.ARBEL_ARM_SOLICITED : MthcaDoorbell.ARBEL_ARM_NEXT;
    int sequence = armSequence & MthcaDoorbell.ARBEL_SEQUENCE_MASK;
    int label = RecordType.CQ_ARM.label(number()) | sequence << 3 | command;
    adapter.segments().words(armRecord.address(), consumerIndex(), label);
    adapter.ring(
        MthcaDoorbell.CQ_REGISTER, MthcaDoorbell.cq(sequence, command, number(), consumerIndex()));
  }

  @Override
  protected void eventTaken() {
    armSequence++;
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
    if (!MthcaCqe.isError(cqe) || !adapter.isTavor()) {
      return Outcome.CONSUMED;
    }
    int addressWord = memory.readInt(ring.slotAddress(slot) + MthcaWqe.NEXT_ADDRESS);
    int sizeWord = memory.readInt(ring.slotAddress(slot) + MthcaWqe.NEXT_SIZE);
    return recycle(
        cqe,
        (addressWord & MthcaWqe.OFFSET_MASK) | (sizeWord & MthcaWqe.SIZE_MASK),
        (sizeWord & MthcaWqe.LINK_DOORBELL) != 0);
  }

  private static int wqeWord(byte[] cqe) {
    return Bytes.getInt(cqe, MthcaCqe.WQE);
  }

  private static boolean isAtomic(CompletionOpcode opcode) {
    return opcode == CompletionOpcode.COMP_SWAP || opcode == CompletionOpcode.FETCH_ADD;
  }

  @Override
  protected void freeMemory() {
    super.freeMemory();
    records.free(RecordType.CQ_CONSUMER, consumerRecord);
    records.free(RecordType.CQ_ARM, armRecord);
  }
}

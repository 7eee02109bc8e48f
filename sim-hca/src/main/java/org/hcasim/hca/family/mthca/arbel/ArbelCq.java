package org.hcasim.hca.family.mthca.arbel;

import com.google.common.annotations.VisibleForTesting;
import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaCq;
import org.hcasim.hca.family.mthca.layout.MthcaDoorbell;
import org.hcasim.hca.family.mthca.layout.RecordType;

/** An Arbel CQ. Its consumer index and its request for an event are in doorbell records. */
public final class ArbelCq extends MthcaCq {
  private final RecordTable records;
  private final RecordTable.Entry consumerRecord;
  private final RecordTable.Entry armRecord;
  private int armSequence = 1;

  ArbelCq(MthcaContext adapter, RecordTable records, int entries) {
    super(adapter, entries);
    this.records = records;
    consumerRecord = records.allot(RecordType.CQ_CONSUMER, number());
    armRecord = records.allot(RecordType.CQ_ARM, number());
    createOnAdapter(consumerRecord.index());
  }

  @VisibleForTesting
  public long consumerRecordAddress() {
    return consumerRecord.address();
  }

  @VisibleForTesting
  public long armRecordAddress() {
    return armRecord.address();
  }

  @Override
  protected Outcome afterError(byte[] cqe, long wqeAddress) {
    return Outcome.CONSUMED;
  }

  @Override
  protected void announceConsumed(int count) {
    memory.writeInt(consumerRecord.address(), consumerIndex());
  }

  @Override
  protected void ringArm(boolean solicitedOnly) {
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

  @Override
  protected void freeMemory() {
    super.freeMemory();
    records.free(RecordType.CQ_CONSUMER, consumerRecord);
    records.free(RecordType.CQ_ARM, armRecord);
  }
}

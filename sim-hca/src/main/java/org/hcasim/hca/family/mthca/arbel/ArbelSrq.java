package org.hcasim.hca.family.mthca.arbel;

import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaSrq;
import org.hcasim.hca.family.mthca.driver.ReceiveAnnouncer;
import org.hcasim.hca.family.mthca.layout.RecordType;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.family.mthca.layout.SrqContextBytes;

/** An Arbel SRQ, whose WQEs are counted in a doorbell record. */
public final class ArbelSrq extends MthcaSrq {
  private final RecordTable records;
  private final RecordTable.Entry record;
  private final ReceiveCounter announcer;

  ArbelSrq(MthcaContext adapter, RecordTable records, RingShape shape, int maxSge) {
    super(adapter, shape, maxSge);
    this.records = records;
    record = records.allot(RecordType.SHARED_QUEUE, number());
    announcer = new ReceiveCounter(adapter.cpu(), record.address());
    createOnAdapter(
        SrqContextBytes.arbel(number(), shape, record.index(), adapter.doorbellPage().number()));
  }

  public long recordAddress() {
    return record.address();
  }

  @Override
  protected ReceiveAnnouncer announcer() {
    return announcer;
  }

  @Override
  protected void freeMemory() {
    super.freeMemory();
    records.free(RecordType.SHARED_QUEUE, record);
  }
}

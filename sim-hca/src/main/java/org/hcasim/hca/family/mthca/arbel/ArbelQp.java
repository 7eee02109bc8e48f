package org.hcasim.hca.family.mthca.arbel;

import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaQp;
import org.hcasim.hca.family.mthca.driver.MthcaReceiveRing;
import org.hcasim.hca.family.mthca.driver.MthcaSendRing;
import org.hcasim.hca.family.mthca.driver.QpSizing;
import org.hcasim.hca.family.mthca.layout.RecordType;
import org.hcasim.hca.family.mthca.layout.Service;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpState;

/** An Arbel QP, which has a doorbell record for each of its rings. */
public final class ArbelQp extends MthcaQp {
  private final RecordTable records;
  private final RecordTable.Entry sendRecord;
  private final RecordTable.Entry receiveRecord;
  private final ArbelSendRing sends;
  private final ArbelReceiveRing receives;

  ArbelQp(MthcaContext adapter, RecordTable records, QpInit init, QpSizing sizing) {
    super(adapter, init, sizing);
    this.records = records;
    sendRecord = records.allot(RecordType.SEND_QUEUE, number());
    receiveRecord = records.allot(RecordType.RECEIVE_QUEUE, number());
    int advertisedSges = (adapter.kernel() ? sizing.granted() : init.caps).maxRecvSge();
    sends =
        new ArbelSendRing(
            adapter, buffer, Service.of(init.type), sizing, number(), sendRecord.address());
    receives =
        new ArbelReceiveRing(adapter, buffer, sizing, receiveRecord.address(), advertisedSges);
    context.setArbelRings(
        sizing.send(), sendRecord.index(), sizing.receive(), receiveRecord.index());
    createOnAdapter(adapter, init.portIndex);
  }

  public long sendRecordAddress() {
    return sendRecord.address();
  }

  public long receiveRecordAddress() {
    return receiveRecord.address();
  }

  @Override
  protected MthcaSendRing sends() {
    return sends;
  }

  @Override
  protected MthcaReceiveRing receives() {
    return receives;
  }

  @Override
  protected void entered(QpState from, QpState to) {
    super.entered(from, to);
    if (to == QpState.RESET) {
      records.clearCounter(sendRecord);
      records.clearCounter(receiveRecord);
    }
  }

  @Override
  public void destroy() {
    super.destroy();
    records.free(RecordType.SEND_QUEUE, sendRecord);
    records.free(RecordType.RECEIVE_QUEUE, receiveRecord);
  }
}

package org.hcasim.hca.family.mthca.arbel;

import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaSendRing;
import org.hcasim.hca.family.mthca.driver.QpSizing;
import org.hcasim.hca.family.mthca.layout.MthcaDoorbell;
import org.hcasim.hca.family.mthca.layout.RecordType;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.Service;

/** Arbel's sends. A doorbell counts its WQEs, and follows a store to the doorbell record. */
final class ArbelSendRing extends MthcaSendRing {
  private final int qpn;
  private final long recordAddress;

  ArbelSendRing(
      MthcaContext adapter,
      RingMemory buffer,
      Service service,
      QpSizing sizing,
      int qpn,
      long recordAddress) {
    super(adapter, buffer, service, sizing, MthcaDoorbell.ARBEL_MAX_SENDS);
    this.qpn = qpn;
    this.recordAddress = recordAddress;
    linkSlots(0);
  }

  @Override
  protected boolean marksDoorbell(boolean firstOfDoorbell) {
    return true;
  }

  @Override
  protected void announce(int count, int offset, int opcodeAndFence, int size) {
    memory.writeInt(recordAddress, head() & RecordType.COUNTER_MASK);
    adapter.ring(
        MthcaDoorbell.SEND_REGISTER,
        MthcaDoorbell.arbelSend(count, head() - count, opcodeAndFence, qpn, size));
  }
}

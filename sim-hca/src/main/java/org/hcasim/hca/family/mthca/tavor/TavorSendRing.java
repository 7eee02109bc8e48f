package org.hcasim.hca.family.mthca.tavor;

import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaSendRing;
import org.hcasim.hca.family.mthca.driver.QpSizing;
import org.hcasim.hca.family.mthca.layout.MthcaDoorbell;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.Service;

/** Tavor's sends. One doorbell announces a chain of any length, which a null link ends. */
final class TavorSendRing extends MthcaSendRing {
  private final int qpn;

  TavorSendRing(
      MthcaContext adapter, RingMemory buffer, Service service, QpSizing sizing, int qpn) {
    super(adapter, buffer, service, sizing, Integer.MAX_VALUE);
    this.qpn = qpn;
  }

  @Override
  protected void beginWqe(long address) {
    memory.writeLong(address + MthcaWqe.NEXT_ADDRESS, 0);
  }

  @Override
  protected boolean marksDoorbell(boolean firstOfDoorbell) {
    return firstOfDoorbell;
  }

  @Override
  protected void announce(int count, int offset, int opcodeAndFence, int size) {
    adapter.ring(
        MthcaDoorbell.SEND_REGISTER, MthcaDoorbell.tavorSend(offset, opcodeAndFence, qpn, size));
  }
}

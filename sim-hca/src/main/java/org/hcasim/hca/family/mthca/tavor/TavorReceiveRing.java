package org.hcasim.hca.family.mthca.tavor;

import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaReceiveRing;
import org.hcasim.hca.family.mthca.driver.QpSizing;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RingMemory;

/** Tavor's receives. The link from the previous WQE gives the size of each. */
final class TavorReceiveRing extends MthcaReceiveRing {
  TavorReceiveRing(MthcaContext adapter, RingMemory buffer, QpSizing sizing, int qpn) {
    super(adapter, buffer, sizing, new ReceiveDoorbell(adapter, qpn));
    linkSlots(MthcaWqe.NDA0_GUARD);
  }

  @Override
  protected void beginWqe(long address) {
    int flags = adapter.kernel() ? 0 : MthcaWqe.FLAG_COMPLETION;
    adapter.segments().words(address + MthcaWqe.NEXT_SIZE, MthcaWqe.LINK_DOORBELL, flags);
  }

  @Override
  protected void endWqe(long endAddress, int sges) {
    memory.writeInt(lastPostedAddress() + MthcaWqe.NEXT_SIZE, MthcaWqe.LINK_DOORBELL | (1 + sges));
  }
}

package org.hcasim.hca.family.mthca.arbel;

import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaReceiveRing;
import org.hcasim.hca.family.mthca.driver.QpSizing;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RingMemory;

/** Arbel's receives. All links state the same size, and a sentinel ends a shorter list. */
final class ArbelReceiveRing extends MthcaReceiveRing {
  /** {@code advertisedSges} is the list length that the links state. */
  ArbelReceiveRing(
      MthcaContext adapter,
      RingMemory buffer,
      QpSizing sizing,
      long recordAddress,
      int advertisedSges) {
    super(adapter, buffer, sizing, new ReceiveCounter(adapter.cpu(), recordAddress));
    linkSlots(0);
    for (int slot = 0; slot < shape.entries(); slot++) {
      memory.writeInt(slotAddress(slot) + MthcaWqe.NEXT_SIZE, 1 + advertisedSges);
      adapter
          .segments()
          .fillWithSentinels(slotAddress(slot), 0, shape.strideBytes(), MthcaWqe.SENTINEL_LKEY);
    }
  }

  @Override
  protected void beginWqe(long address) {
    memory.writeInt(address + MthcaWqe.FLAGS, 0);
  }

  @Override
  protected void endWqe(long endAddress, int sges) {
    if (sges < maxSge) {
      adapter.segments().sentinel(endAddress, MthcaWqe.SENTINEL_LKEY);
    }
  }
}

package org.hcasim.hca.family.mthca.tavor;

import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaSrq;
import org.hcasim.hca.family.mthca.driver.ReceiveAnnouncer;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.family.mthca.layout.SrqContextBytes;
import org.hcasim.hca.host.HostMemory;

/** A Tavor SRQ. Each WQE is marked in the link of the one posted before it. */
final class TavorSrq extends MthcaSrq {
  private final HostMemory memory;
  private final ReceiveDoorbell announcer;
  private long lastPostedAddress;

  TavorSrq(MthcaContext adapter, RingShape shape, int maxSge) {
    super(adapter, shape, maxSge);
    memory = adapter.memory();
    announcer = new ReceiveDoorbell(adapter, number());
    lastPostedAddress = slotAddress(shape.entries() - 1);
    createOnAdapter(SrqContextBytes.tavor(shape.strideBytes()));
  }

  @Override
  protected ReceiveAnnouncer announcer() {
    return announcer;
  }

  @Override
  protected void written(long wqeAddress) {
    memory.writeInt(lastPostedAddress + MthcaWqe.NEXT_SIZE, MthcaWqe.LINK_DOORBELL);
    lastPostedAddress = wqeAddress;
  }
}

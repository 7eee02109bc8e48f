package org.hcasim.hca.family.mthca.tavor;

import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.driver.MthcaCq;
import org.hcasim.hca.family.mthca.layout.MthcaCommands;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;

/** A Tavor CQ. One error CQE stands for a chain of WQEs, and is reused for each of them. */
final class TavorCq extends MthcaCq {
  TavorCq(MthcaContext adapter, int entries) {
    super(adapter, entries);
    createOnAdapter(MthcaCommands.NO_RECORD);
  }

  @Override
  protected Outcome afterError(byte[] cqe, long wqeAddress) {
    int addressWord = memory.readInt(wqeAddress + MthcaWqe.NEXT_ADDRESS);
    int sizeWord = memory.readInt(wqeAddress + MthcaWqe.NEXT_SIZE);
    return recycle(
        cqe,
        (addressWord & MthcaWqe.OFFSET_MASK) | (sizeWord & MthcaWqe.SIZE_MASK),
        (sizeWord & MthcaWqe.LINK_DOORBELL) != 0);
  }
}

package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.driver.BaseSharedReceiveQueue;
import org.hcasim.hca.family.mthca.layout.MthcaCqe;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.WorkCompletion;

/** An SRQ's buffer and request ids. Each driver tracks the free slots in its own way. */
public abstract class InfiniHostSrq extends BaseSharedReceiveQueue {
  protected final RingShape shape;
  protected final int maxSge;
  protected final RingMemory buffer;
  protected final long[] wrIds;

  protected InfiniHostSrq(MthcaContext adapter, RingShape shape, int maxSge) {
    super(adapter.platform(), adapter.platform().firmware().newSrqNumber());
    this.shape = shape;
    this.maxSge = maxSge;
    this.buffer = adapter.allocateBuffer(shape.endOffset());
    this.wrIds = new long[shape.entries()];
  }

  public abstract byte[] contextBytes();

  /** Makes the slot available for another post. */
  protected abstract void free(int slot);

  /**
   * Frees the slot that a CQE names, and gives its request's id. False if there is no such slot.
   */
  public final boolean retire(byte[] cqe, WorkCompletion completion) {
    int slot = shape.slotAt(Bytes.getInt(cqe, MthcaCqe.WQE));
    if (!shape.hasSlot(slot)) {
      return false;
    }
    completion.wrId = wrIds[slot];
    free(slot);
    return true;
  }

  @Override
  public final int grantedMaxSge() {
    return maxSge;
  }

  @Override
  public final long ringBytes() {
    return buffer.lengthBytes();
  }

  public final RingShape shape() {
    return shape;
  }

  public final RingMemory buffer() {
    return buffer;
  }

  @Override
  protected void freeMemory() {
    buffer.free(platform.memory());
  }
}

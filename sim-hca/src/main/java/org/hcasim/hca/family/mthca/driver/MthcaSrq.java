package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.ReceiveRequest;

/**
 * An SRQ of the user or kernel driver. Its WQEs complete in any order, so the free slots form a
 * linked list in the buffer. The last free slot is never posted, so that the adapter's link to it
 * stays valid.
 */
public abstract class MthcaSrq extends InfiniHostSrq {
  /** The free list's link is stored in the unused immediate field, in the host's byte order. */
  private static final int FREE_LINK = MthcaWqe.IMMEDIATE;

  private static final int END_OF_LIST = -1;

  private final MthcaContext adapter;
  private final HostMemory memory;
  private byte[] context = {};
  private int firstFree;
  private int lastFree;
  private int totalPosted;

  protected MthcaSrq(MthcaContext adapter, RingShape shape, int maxSge) {
    super(adapter, shape, maxSge);
    this.adapter = adapter;
    this.memory = adapter.memory();
    for (int slot = 0; slot < shape.entries(); slot++) {
      adapter
          .segments()
          .fillWithSentinels(slotAddress(slot), 0, shape.strideBytes(), MthcaWqe.SENTINEL_LKEY);
      if (slot > 0) {
        free(slot);
      }
    }
  }

  protected abstract ReceiveAnnouncer announcer();

  /** Called when a WQE has been written, before it is announced. */
  protected void written(long wqeAddress) {}

  /** Ends the construction. */
  protected final void createOnAdapter(byte[] contextBytes) {
    context = contextBytes;
    adapter.commands().createSrq(number(), adapter.commands().registerBuffer(buffer), context);
  }

  @Override
  public int grantedMaxWr() {
    return shape.entries() - 1;
  }

  @Override
  public byte[] contextBytes() {
    return context.clone();
  }

  @Override
  protected int writeReceives(ReceiveRequest[] requests, int count) {
    int posted = 0;
    while (posted < count && append(requests[posted])) {
      posted++;
    }
    totalPosted += posted;
    if (posted > 0) {
      announcer().finish(totalPosted);
    }
    return posted;
  }

  @Override
  protected final void free(int slot) {
    long tail = slotAddress(lastFree);
    memory.writeIntLe(tail + FREE_LINK, slot);
    memory.writeInt(tail + MthcaWqe.NEXT_ADDRESS, shape.offsetOf(slot) | MthcaWqe.NDA0_GUARD);
    memory.writeIntLe(slotAddress(slot) + FREE_LINK, END_OF_LIST);
    lastFree = slot;
  }

  private boolean append(ReceiveRequest request) {
    int slot = firstFree;
    long address = slotAddress(slot);
    int following = memory.readIntLe(address + FREE_LINK);
    if (following == END_OF_LIST) {
      refuse(Errno.ENOMEM);
      return false;
    }
    memory.writeInt(address + MthcaWqe.NEXT_SIZE, 0);
    if (request.sges.size() > maxSge) {
      refuse(Errno.EINVAL);
      return false;
    }
    long end = adapter.segments().allData(address + MthcaWqe.NEXT_BYTES, request.sges);
    if (request.sges.size() < maxSge) {
      adapter.segments().sentinel(end, MthcaWqe.SENTINEL_LKEY);
    }
    written(address);
    wrIds[slot] = request.wrId;
    firstFree = following;
    adapter.cpu().chargeReceiveRequest();
    announcer().add(shape.offsetOf(slot), 0);
    return true;
  }

  protected final long slotAddress(int slot) {
    return buffer.address(shape.offsetOf(slot));
  }
}

package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RecordType;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.family.mthca.layout.SrqContextBytes;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.ReceiveRequest;

/**
 * An SRQ of the user or kernel driver. Its WQEs complete in any order, so the free slots form a
 * linked list in the buffer. The last free slot is never posted, so that the adapter's link to it
 * stays valid.
 */
public final class MthcaSrq extends InfiniHostSrq {
  /** The free list's link is stored in the unused immediate field, in the host's byte order. */
  private static final int FREE_LINK = MthcaWqe.IMMEDIATE;

  private static final int END_OF_LIST = -1;

  private final MthcaContext adapter;
  private final HostMemory memory;
  private final RecordTable records;
  private final RecordTable.Entry record;
  private final ReceiveAnnouncer announcer;
  private final byte[] context;
  private int firstFree;
  private int lastFree;
  private int lastPosted;
  private int totalPosted;

  MthcaSrq(MthcaContext adapter, RecordTable records, RingShape shape, int maxSge) {
    super(adapter, shape, maxSge);
    this.adapter = adapter;
    this.memory = adapter.memory();
    this.records = records;
    record = records.allot(RecordType.SHARED_QUEUE, number());
    announcer = new ReceiveAnnouncer(adapter, number(), record);
    lastPosted = shape.entries() - 1;
    for (int slot = 0; slot < shape.entries(); slot++) {
      adapter
          .segments()
          .fillWithSentinels(slotAddress(slot), 0, shape.strideBytes(), MthcaWqe.SENTINEL_LKEY);
      if (slot > 0) {
        free(slot);
      }
    }
    context =
        adapter.isTavor()
            ? SrqContextBytes.tavor(shape.strideBytes())
            : SrqContextBytes.arbel(
                number(), shape, record.index(), adapter.doorbellPage().number());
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

  /** The address of Arbel's doorbell record. */
  public long recordAddress() {
    return record.address();
  }

  @Override
  protected int writeReceives(ReceiveRequest[] requests, int count) {
    int posted = 0;
    while (posted < count && append(requests[posted])) {
      posted++;
    }
    totalPosted += posted;
    announcer.finish(totalPosted);
    return posted;
  }

  @Override
  protected void free(int slot) {
    long tail = slotAddress(lastFree);
    memory.writeIntLe(tail + FREE_LINK, slot);
    memory.writeInt(tail + MthcaWqe.NEXT_ADDRESS, shape.offsetOf(slot) | MthcaWqe.NDA0_GUARD);
    memory.writeIntLe(slotAddress(slot) + FREE_LINK, END_OF_LIST);
    lastFree = slot;
  }

  @Override
  protected void freeMemory() {
    super.freeMemory();
    records.free(RecordType.SHARED_QUEUE, record);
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
    if (adapter.isTavor()) {
      memory.writeInt(slotAddress(lastPosted) + MthcaWqe.NEXT_SIZE, MthcaWqe.LINK_DOORBELL);
      lastPosted = slot;
    }
    wrIds[slot] = request.wrId;
    firstFree = following;
    announcer.add(shape.offsetOf(slot), 0);
    return true;
  }

  private long slotAddress(int slot) {
    return buffer.address(shape.offsetOf(slot));
  }
}

package org.hcasim.hca.family.mthca.udapl;

import java.util.Arrays;
import org.hcasim.hca.driver.BaseSharedReceiveQueue;
import org.hcasim.hca.family.mthca.driver.OpenAdapter;
import org.hcasim.hca.family.mthca.driver.Segments;
import org.hcasim.hca.family.mthca.driver.SrqMemory;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.family.mthca.layout.SrqContextBytes;
import org.hcasim.hca.family.mthca.layout.Wqe;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.ReceiveRequest;

/** uDAPL's SRQ. Its free slots queue outside the buffer, so every slot can be posted. */
public final class UdaplSrq extends BaseSharedReceiveQueue implements SrqMemory {
  private final RingShape shape;
  private final int maxSge;
  private final RingMemory buffer;
  private final UdaplRing ring;
  private final long[] wrIds;
  private final int[] freeSlots;
  private int taken;
  private int freed;

  UdaplSrq(OpenAdapter adapter, RingShape shape, int maxSge) {
    super(adapter.platform(), adapter.platform().firmware().newSrqNumber());
    this.shape = shape;
    this.maxSge = maxSge;
    buffer = adapter.allocateBuffer(shape.endOffset());
    ring = new UdaplRing(adapter, buffer, shape, number());
    wrIds = new long[shape.entries()];
    freeSlots = new int[shape.entries()];
    Arrays.setAll(freeSlots, slot -> slot);
    freed = shape.entries();
    for (int slot = 0; slot < shape.entries(); slot++) {
      // A full list gets no sentinel when posted, though the stride may have room for more.
      adapter
          .segments()
          .fillWithSentinels(
              ring.address(slot), maxSge, shape.strideBytes(), Wqe.UDAPL_SENTINEL_LKEY);
    }
    int bufferKey = adapter.commands().registerBuffer(buffer);
    adapter.commands().createSrq(number(), bufferKey, SrqContextBytes.tavor(shape.strideBytes()));
  }

  @Override
  public int grantedMaxWr() {
    return shape.entries();
  }

  @Override
  public int grantedMaxSge() {
    return maxSge;
  }

  @Override
  public long ringBytes() {
    return shape.endOffset();
  }

  @Override
  public RingShape shape() {
    return shape;
  }

  @Override
  public RingMemory buffer() {
    return buffer;
  }

  @Override
  public byte[] contextBytes() {
    return SrqContextBytes.tavor(shape.strideBytes());
  }

  @Override
  protected int writeReceives(ReceiveRequest[] requests, int count) {
    for (int posted = 0; posted < count; posted++) {
      ReceiveRequest request = requests[posted];
      if (taken == freed) {
        refuse(Errno.ENOMEM);
        return posted;
      }
      if (request.sges.size() > maxSge
          || Segments.exceeds(request.sges, Wqe.LONGEST_SEGMENT_BYTES)) {
        refuse(Errno.EINVAL);
        return posted;
      }
      int slot = freeSlots[taken++ & (freeSlots.length - 1)];
      wrIds[slot] = request.wrId;
      ring.postShared(slot, request.sges, maxSge);
    }
    return count;
  }

  long wrId(int slot) {
    return wrIds[slot];
  }

  void free(int slot) {
    freeSlots[freed++ & (freeSlots.length - 1)] = slot;
  }
}

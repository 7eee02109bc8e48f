package org.hcasim.hca.family.mlx5.driver;

import static org.hcasim.hca.family.mlx5.layout.Control.COUNTER_MASK;
import static org.hcasim.hca.family.mlx5.layout.Control.SEGMENT_BYTES;

import java.util.BitSet;
import org.hcasim.hca.driver.BaseSharedReceiveQueue;
import org.hcasim.hca.family.mlx5.device.Mlx5SrqReader;
import org.hcasim.hca.family.mlx5.layout.DataSegment;
import org.hcasim.hca.family.mlx5.layout.Mlx5Doorbell;
import org.hcasim.hca.family.mlx5.layout.RingBuffer;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SgList;

/**
 * An SRQ: a linked list of slots, each of which starts with the number of the next. The kernel
 * driver appends a slot to the list when its completion is polled. The user driver only marks it as
 * free, and later links runs of consecutive slots, which the adapter can read together.
 */
final class Mlx5SharedReceiveQueue extends BaseSharedReceiveQueue implements Mlx5Receives {
  private final Mlx5Context driver;
  private final int userIndex;
  private final boolean kernel;
  private final ReceiveSizing sizing;
  private final RingBuffer ring;
  private final long recordAddress;
  private final long[] wrIds;
  private final BitSet posted = new BitSet();
  private final BitSet unlinked = new BitSet();
  private int head;
  private int tail;
  private int postedCount;

  Mlx5SharedReceiveQueue(Mlx5Context driver, int maxWr, ReceiveSizing sizing, int xrcCqn) {
    super(driver.platform, driver.platform.firmware().newSrqNumber());
    this.driver = driver;
    this.userIndex = driver.owners.size();
    this.kernel = driver.kernel;
    this.sizing = sizing;
    // The user driver adds spare slots for page faults where the adapter's limit allows.
    int slots =
        kernel || 2 * maxWr + 1 > driver.options.maxQpWr()
            ? sizing.entries()
            : (int) Bytes.powerOfTwo(2L * maxWr + 1);
    int bytes = slots * sizing.strideBytes();
    this.ring = new RingBuffer(platform.memory(), driver.allocateRing(bytes), bytes);
    this.recordAddress = platform.memory().allocateLine();
    this.wrIds = new long[sizing.entries()];
    this.tail = sizing.entries() - 1;
    for (int slot = 0; slot < slots - 1; slot++) {
      if (slot != tail) {
        link(slot, slot + 1);
      }
    }
    Mlx5SrqReader reader = new Mlx5SrqReader(ring, sizing.strideBytes(), recordAddress, userIndex);
    driver.owners.add(new Mlx5Context.Owner(null, this));
    platform.firmware().createSrq(number(), reader, xrcCqn);
  }

  RingPlacement placement() {
    return RingPlacement.alone(ring, sizing.strideBytes(), recordAddress);
  }

  @Override
  public int grantedMaxWr() {
    return sizing.entries() - 1;
  }

  @Override
  public int grantedMaxSge() {
    return sizing.maxSge();
  }

  @Override
  public long ringBytes() {
    return ring.bytes();
  }

  @Override
  protected int writeReceives(ReceiveRequest[] requests, int count) {
    int accepted = 0;
    for (; accepted < count; accepted++) {
      ReceiveRequest request = requests[accepted];
      if (request.sges.size() > sizing.maxSge() || !DataSegment.canDescribe(request.sges)) {
        refuse(Errno.EINVAL);
        break;
      }
      if (head == tail && !extendList()) {
        refuse(Errno.ENOMEM);
        break;
      }
      fillHead(request);
      platform.cpu().chargeReceiveRequest();
    }
    if (accepted > 0) {
      postedCount = (postedCount + accepted) & COUNTER_MASK;
      platform.cpu().publishInt(recordAddress + Mlx5Doorbell.RECEIVE_COUNT, postedCount);
    }
    return accepted;
  }

  private void fillHead(ReceiveRequest request) {
    SgList sges = request.sges;
    int start = head * sizing.strideBytes();
    int at = start + sizing.headerBytes();
    for (int i = 0; i < sges.size(); i++, at += SEGMENT_BYTES) {
      DataSegment.put(
          ring, at, DataSegment.lengthAndKey(sges.lengthBytes(i), sges.lkey(i)), sges.address(i));
    }
    if (sges.size() < sizing.maxSge()) {
      DataSegment.put(ring, at, DataSegment.TERMINATOR, 0);
    }
    wrIds[head] = request.wrId;
    posted.set(head);
    head = ring.getInt(start) & COUNTER_MASK;
  }

  /** Links the slot after the tail if it is free, and otherwise the next run of free slots. */
  private boolean extendList() {
    int neighbour = (tail + 1) % sizing.entries();
    if (unlinked.get(neighbour)) {
      append(neighbour);
      return true;
    }
    int first = unlinked.nextSetBit(head + 1);
    first = first >= 0 ? first : unlinked.nextSetBit(0);
    for (int slot = first; slot >= 0 && unlinked.get(slot); slot++) {
      append(slot);
    }
    return first >= 0;
  }

  private void append(int slot) {
    unlinked.clear(slot);
    link(tail, slot);
    tail = slot;
  }

  private void link(int slot, int next) {
    ring.putInt(slot * sizing.strideBytes(), next);
  }

  @Override
  public boolean awaits(int slot) {
    return posted.get(slot);
  }

  @Override
  public void buffers(int slot, SgList into) {
    int start = slot * sizing.strideBytes();
    DataSegment.readPointers(
        ring, start + sizing.headerBytes(), start + sizing.strideBytes(), into);
  }

  @Override
  public long retire(int slot) {
    posted.clear(slot);
    if (kernel) {
      append(slot);
    } else {
      unlinked.set(slot);
    }
    return wrIds[slot];
  }

  @Override
  protected void freeMemory() {
    ring.free();
    platform.memory().freeLine(recordAddress);
    driver.owners.set(userIndex, Mlx5Context.Owner.NONE);
  }
}

package org.hcasim.hca.family.mthca.device;

import org.hcasim.core.LongRing;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.ReceiveQueueReader;
import org.hcasim.hca.device.format.ReceiveWqe;
import org.hcasim.hca.device.format.RingCost;
import org.hcasim.hca.family.mthca.layout.MthcaDoorbell;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.verbs.Status;

/**
 * A Tavor receive queue or SRQ. A doorbell gives a count and the first WQE; links give the rest. An
 * SRQ's links carry no size, so its WQEs are read whole.
 */
final class TavorReceiveReader implements ReceiveQueueReader {
  private static final int NOT_SHARED = 0;

  private final WqeParser parser;
  private final RingMemory buffer;
  private final int sharedStrideBytes;
  private final LongRing doorbells = new LongRing();
  private final TavorErrorCqes wqes = new TavorErrorCqes();
  private int leftOfDoorbell;
  private int offset;
  private int size;

  private TavorReceiveReader(WqeParser parser, RingMemory buffer, int sharedStrideBytes) {
    this.parser = parser;
    this.buffer = buffer;
    this.sharedStrideBytes = sharedStrideBytes;
  }

  static TavorReceiveReader own(WqeParser parser, RingMemory buffer) {
    return new TavorReceiveReader(parser, buffer, NOT_SHARED);
  }

  static TavorReceiveReader shared(WqeParser parser, RingMemory buffer, int strideBytes) {
    return new TavorReceiveReader(parser, buffer, strideBytes);
  }

  void ring(long doorbell) {
    doorbells.add(doorbell);
    wqes.announce(MthcaDoorbell.receiveCount(doorbell));
  }

  @Override
  public int available() {
    return wqes.waiting();
  }

  @Override
  public void take(ReceiveWqe into, RingCost cost) {
    if (leftOfDoorbell == 0) {
      long doorbell = doorbells.removeFirst();
      leftOfDoorbell = MthcaDoorbell.receiveCount(doorbell);
      offset = MthcaDoorbell.offset(doorbell);
      size = MthcaDoorbell.receiveSize(doorbell);
    }
    int bytes = sharedStrideBytes == NOT_SHARED ? size * MthcaWqe.UNIT_BYTES : sharedStrideBytes;
    cost.dependentRead(bytes);
    wqes.beginItem();
    into.position = wqes.position(offset, size);
    parser.parseReceive(buffer, offset, bytes, into);
    offset = parser.linkAddressWord() & MthcaWqe.OFFSET_MASK;
    size = parser.linkSizeWord() & MthcaWqe.SIZE_MASK;
    leftOfDoorbell--;
  }

  @Override
  public boolean report(Completion completion) {
    if (completion.status == Status.SUCCESS || sharedStrideBytes != NOT_SHARED) {
      return true;
    }
    if (wqes.covers(completion)) {
      return false;
    }
    // A UC or UD QP may keep working after a failed receive. If it enters the error state, its
    // first flush CQE includes the other receives.
    if (completion.status == Status.WR_FLUSH_ERR || completion.qpType.isReliable()) {
      wqes.cover(completion);
      reset();
    }
    return true;
  }

  @Override
  public void reset() {
    doorbells.clear();
    wqes.abandonAll();
    leftOfDoorbell = 0;
  }
}

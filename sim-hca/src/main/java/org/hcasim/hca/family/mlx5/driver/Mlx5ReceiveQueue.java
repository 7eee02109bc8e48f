package org.hcasim.hca.family.mlx5.driver;

import static org.hcasim.hca.family.mlx5.layout.Control.COUNTER_MASK;
import static org.hcasim.hca.family.mlx5.layout.Control.SEGMENT_BYTES;

import org.hcasim.core.LongRing;
import org.hcasim.hca.family.mlx5.layout.Checksum;
import org.hcasim.hca.family.mlx5.layout.DataSegment;
import org.hcasim.hca.family.mlx5.layout.Mlx5Doorbell;
import org.hcasim.hca.family.mlx5.layout.RingBuffer;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SgList;

/**
 * The driver's side of a QP's own receive ring. Posting updates the doorbell record, and rings no
 * doorbell.
 */
final class Mlx5ReceiveQueue implements Mlx5Receives {

  private final Mlx5Context driver;
  private final RingBuffer ring;
  private final ReceiveSizing sizing;
  private final int qpn;
  private final long recordAddress;
  private final LongRing wrIds = new LongRing();
  private boolean open;
  private int head;
  private Errno refusal = Errno.EINVAL;

  Mlx5ReceiveQueue(
      Mlx5Context driver, RingBuffer ring, ReceiveSizing sizing, int qpn, long recordAddress) {
    this.driver = driver;
    this.ring = ring;
    this.sizing = sizing;
    this.qpn = qpn;
    this.recordAddress = recordAddress;
  }

  int post(ReceiveRequest[] requests, int count) {
    int posted = 0;
    for (; posted < count; posted++) {
      SgList sges = requests[posted].sges;
      if (wrIds.size() >= sizing.entries()) {
        refusal = Errno.ENOMEM;
        break;
      }
      if (!open || sges.size() > sizing.maxSge() || !DataSegment.canDescribe(sges)) {
        refusal = Errno.EINVAL;
        break;
      }
      write(sges, (head + posted) * sizing.strideBytes());
      wrIds.add(requests[posted].wrId);
      driver.platform.cpu().chargeReceiveRequest();
    }
    if (posted > 0) {
      head = (head + posted) & COUNTER_MASK;
      driver.platform.cpu().publishInt(recordAddress + Mlx5Doorbell.RECEIVE_COUNT, head);
    }
    return posted;
  }

  Errno refusal() {
    return refusal;
  }

  private void write(SgList sges, int start) {
    boolean signed = sizing.headerBytes() > 0;
    if (signed) {
      ring.clear(start, sizing.strideBytes());
    }
    int at = start + sizing.headerBytes();
    for (int i = 0; i < sges.size(); i++) {
      if (sges.lengthBytes(i) > 0) {
        DataSegment.put(
            ring, at, DataSegment.lengthAndKey(sges.lengthBytes(i), sges.lkey(i)), sges.address(i));
        at += SEGMENT_BYTES;
      }
    }
    if (at < start + sizing.strideBytes()) {
      DataSegment.put(ring, at, DataSegment.TERMINATOR, 0);
    }
    if (signed) {
      int bytes = (sges.size() + 1) * SEGMENT_BYTES;
      ring.read(start, driver.scratch, bytes);
      ring.putByte(
          start + DataSegment.RECEIVE_SIGNATURE, Checksum.of(driver.scratch, bytes, qpn ^ head));
      driver.platform.cpu().chargeCopy(bytes);
    }
  }

  @Override
  public boolean awaits(int counter) {
    return !wrIds.isEmpty() && counter == ((head - wrIds.size()) & COUNTER_MASK);
  }

  @Override
  public void buffers(int counter, SgList into) {
    int start = counter * sizing.strideBytes();
    DataSegment.readPointers(
        ring, start + sizing.headerBytes(), start + sizing.strideBytes(), into);
  }

  @Override
  public long retire(int counter) {
    return wrIds.removeFirst();
  }

  /** The QP has left RESET. */
  void open() {
    open = true;
  }

  void reset() {
    open = false;
    head = 0;
    wrIds.clear();
    ring.memory().clear(recordAddress + Mlx5Doorbell.RECEIVE_COUNT, Integer.BYTES);
    // A delayed store from earlier in this step may still be pending, so this store must be ordered
    // after it.
    driver.platform.cpu().publishInt(recordAddress + Mlx5Doorbell.RECEIVE_COUNT, 0);
  }
}

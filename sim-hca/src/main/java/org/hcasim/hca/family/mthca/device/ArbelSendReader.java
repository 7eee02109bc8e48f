package org.hcasim.hca.family.mthca.device;

import org.hcasim.core.LongRing;
import org.hcasim.hca.device.format.RingCost;
import org.hcasim.hca.device.format.SendQueueReader;
import org.hcasim.hca.device.format.SendWqe;
import org.hcasim.hca.family.mthca.layout.MthcaDoorbell;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.family.mthca.layout.Service;

/**
 * An Arbel send queue. The adapter knows the ring's layout and how many WQEs each doorbell
 * announces, so one read can fetch many slots. The link in a doorbell's last WQE may be stale, so
 * the next doorbell describes the WQE after it.
 */
final class ArbelSendReader implements SendQueueReader {
  private final WqeParser parser;
  private final RingMemory buffer;
  private final Service service;
  private final RingShape ring;
  private final LongRing doorbells = new LongRing();
  private final NextWqe next = new NextWqe();
  private int slot;
  private int leftOfDoorbell;
  private int unfetched;
  private int planned;

  ArbelSendReader(WqeParser parser, RingMemory buffer, Service service, RingShape ring) {
    this.parser = parser;
    this.buffer = buffer;
    this.service = service;
    this.ring = ring;
  }

  void ring(long doorbell) {
    int count = MthcaDoorbell.arbelSendCount(doorbell);
    if (count > 0) {
      doorbells.add(doorbell);
      unfetched += count;
    }
  }

  @Override
  public boolean hasUnfetched() {
    return unfetched > 0;
  }

  @Override
  public void planFetch(int maxBytes, RingCost cost) {
    takeDoorbellIfDue();
    int reachBytes = Math.min(maxBytes, buffer.contiguousBytes(next.offset));
    int reachSlots = Math.min(reachBytes / ring.strideBytes(), ring.entries() - slot);
    planned = Math.max(1, Math.min(unfetched, reachSlots));
    // Only the first WQE's size is known beforehand.
    cost.read(planned == 1 ? next.bytes() : planned * ring.strideBytes());
  }

  @Override
  public void decodeFetched(Sink sink) {
    for (; planned > 0; planned--) {
      takeDoorbellIfDue();
      SendWqe wqe = sink.append();
      wqe.position = next.offset | next.size;
      parser.parseSend(buffer, service, next, wqe);
      next.setFromLink(parser.linkAddressWord(), parser.linkSizeWord());
      slot = ring.slotAfter(slot);
      next.offset = ring.offsetOf(slot);
      leftOfDoorbell--;
      unfetched--;
    }
  }

  @Override
  public void reset() {
    doorbells.clear();
    leftOfDoorbell = 0;
    unfetched = 0;
    planned = 0;
  }

  private void takeDoorbellIfDue() {
    if (leftOfDoorbell == 0) {
      long doorbell = doorbells.removeFirst();
      slot = MthcaDoorbell.arbelSendHead(doorbell) & (ring.entries() - 1);
      leftOfDoorbell = MthcaDoorbell.arbelSendCount(doorbell);
      next.setFromDoorbell(ring.offsetOf(slot), doorbell);
    }
  }
}

package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SgList;

/** Posts to a QP's own receive ring. Its slots are linked in a circle when the ring is created. */
public abstract class MthcaReceiveRing extends WorkRing {
  protected final int maxSge;
  private final ReceiveAnnouncer announcer;

  protected MthcaReceiveRing(
      MthcaContext adapter, RingMemory buffer, QpSizing sizing, ReceiveAnnouncer announcer) {
    super(adapter, buffer, sizing.receive());
    this.announcer = announcer;
    this.maxSge = sizing.granted().maxRecvSge();
  }

  /** Prepares a free slot, before its request is checked. */
  protected abstract void beginWqe(long address);

  /** Tells the adapter where the list of this many SGEs ends. */
  protected abstract void endWqe(long endAddress, int sges);

  final int post(ReceiveRequest[] requests, int count) {
    int posted = 0;
    while (posted < count && append(requests[posted])) {
      posted++;
    }
    if (posted > 0) {
      announcer.finish(head());
    }
    return posted;
  }

  private boolean append(ReceiveRequest request) {
    if (isFull()) {
      refusal = Errno.ENOMEM;
      return false;
    }
    SgList sges = request.sges;
    long address = slotAddress(nextSlot());
    beginWqe(address);
    if (sges.size() > maxSge) {
      refusal = Errno.EINVAL;
      return false;
    }
    long end = adapter.segments().allData(address + MthcaWqe.NEXT_BYTES, sges);
    endWqe(end, sges.size());
    adapter.cpu().chargeReceiveRequest();
    announcer.add(shape.offsetOf(nextSlot()), 1 + sges.size());
    push(request.wrId);
    return true;
  }
}

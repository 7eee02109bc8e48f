package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.family.mthca.layout.MthcaDoorbell;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.Service;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;

/**
 * Posts sends: writes each WQE, links it from the previous WQE, and rings the doorbell for the
 * list.
 */
public abstract class MthcaSendRing extends WorkRing {
  private final SendEncoder encoder;
  private final int maxPerDoorbell;

  // The number of WQEs that no doorbell has announced yet, and the doorbell's fields for the first
  // of them.
  private int pending;
  private int firstOffset;
  private int firstOpcodeAndFence;
  private int firstSize;

  protected MthcaSendRing(
      MthcaContext adapter,
      RingMemory buffer,
      Service service,
      QpSizing sizing,
      int maxPerDoorbell) {
    super(adapter, buffer, sizing.send());
    this.encoder = new SendEncoder(adapter, service, sizing);
    this.maxPerDoorbell = maxPerDoorbell;
  }

  /** Prepares a free slot, before its request is checked. */
  protected void beginWqe(long address) {}

  /** Whether the link to a WQE has its doorbell bit set. */
  protected abstract boolean marksDoorbell(boolean firstOfDoorbell);

  /** Announces the last {@code count} WQEs. The other arguments describe the first of them. */
  protected abstract void announce(int count, int offset, int opcodeAndFence, int size);

  final int post(SendRequest[] requests, int count) {
    int posted = 0;
    while (posted < count && append(requests[posted])) {
      posted++;
      if (pending == maxPerDoorbell) {
        announcePending();
      }
    }
    if (pending > 0) {
      announcePending();
    }
    return posted;
  }

  private boolean append(SendRequest request) {
    if (isFull()) {
      refusal = Errno.ENOMEM;
      return false;
    }
    long address = slotAddress(nextSlot());
    beginWqe(address);
    int size = encoder.write(address, request);
    if (size == SendEncoder.REFUSED) {
      refusal = Errno.EINVAL;
      return false;
    }
    adapter.cpu().chargeSendRequest();
    link(
        shape.offsetOf(nextSlot()),
        MthcaWqe.code(request.opcode),
        request.has(SendFlags.FENCE),
        size);
    push(request.wrId);
    return true;
  }

  private void link(int offset, int opcode, boolean fenced, int size) {
    int doorbellBit = marksDoorbell(pending == 0) ? MthcaWqe.LINK_DOORBELL : 0;
    adapter
        .segments()
        .words(
            lastPostedAddress(),
            offset | opcode,
            doorbellBit | (fenced ? MthcaWqe.LINK_FENCE : 0) | size);
    if (pending++ == 0) {
      firstOffset = offset;
      firstOpcodeAndFence = MthcaDoorbell.opcodeAndFence(opcode, fenced);
      firstSize = size;
    }
  }

  private void announcePending() {
    announce(pending, firstOffset, firstOpcodeAndFence, firstSize);
    pending = 0;
  }
}

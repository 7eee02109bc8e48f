package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.family.mthca.layout.Doorbell;
import org.hcasim.hca.family.mthca.layout.RecordType;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.family.mthca.layout.Wqe;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;

/** Posts sends: writes each WQE, describes it in its predecessor, and rings for the list. */
final class SendRing extends WorkRing {
  private final SendEncoder encoder;
  private final boolean tavor;

  // The WQEs that no doorbell covers yet, and what the doorbell must say of the first.
  private int pending;
  private int firstOffset;
  private int firstOpcodeAndFence;
  private int firstSize;

  SendRing(
      OpenAdapter adapter,
      RingMemory buffer,
      RingShape shape,
      int qpn,
      RecordTable.Entry record,
      SendEncoder encoder) {
    super(adapter, buffer, shape, qpn, record);
    this.encoder = encoder;
    this.tavor = adapter.isTavor();
    if (!tavor) {
      linkSlots(0);
    }
  }

  int post(SendRequest[] requests, int count) {
    int posted = 0;
    while (posted < count && append(requests[posted])) {
      posted++;
      if (!tavor && pending == Doorbell.ARBEL_MAX_SENDS) {
        ringDoorbell();
      }
    }
    if (pending > 0) {
      ringDoorbell();
    }
    return posted;
  }

  private boolean append(SendRequest request) {
    if (isFull()) {
      refusal = Errno.ENOMEM;
      return false;
    }
    long address = slotAddress(nextSlot());
    if (tavor) {
      memory.writeLong(address + Wqe.NEXT_ADDRESS, 0); // A null link ends the chain.
    }
    int size = encoder.write(address, request);
    if (size == SendEncoder.REFUSED) {
      refusal = Errno.EINVAL;
      return false;
    }
    adapter.cpu().chargeSendRequest();
    link(shape.offsetOf(nextSlot()), Wqe.code(request.opcode), request.has(SendFlags.FENCE), size);
    push(request.wrId);
    return true;
  }

  private void link(int offset, int opcode, boolean fenced, int size) {
    int doorbellBit = pending == 0 || !tavor ? Wqe.LINK_DOORBELL : 0;
    adapter
        .segments()
        .words(
            lastPostedAddress(),
            offset | opcode,
            doorbellBit | (fenced ? Wqe.LINK_FENCE : 0) | size);
    if (pending++ == 0) {
      firstOffset = offset;
      firstOpcodeAndFence = Doorbell.opcodeAndFence(opcode, fenced);
      firstSize = size;
    }
  }

  private void ringDoorbell() {
    long doorbell;
    if (tavor) {
      doorbell = Doorbell.tavorSend(firstOffset, firstOpcodeAndFence, qpn, firstSize);
    } else {
      memory.writeInt(record.address(), head() & RecordType.COUNTER_MASK);
      doorbell = Doorbell.arbelSend(pending, head() - pending, firstOpcodeAndFence, qpn, firstSize);
    }
    adapter.ring(Doorbell.SEND_REGISTER, doorbell);
    pending = 0;
  }
}

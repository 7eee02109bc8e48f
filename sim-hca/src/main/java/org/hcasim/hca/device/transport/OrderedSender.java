package org.hcasim.hca.device.transport;

import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.port.OutgoingPacket;
import org.hcasim.hca.device.port.QpPort;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.send.ActiveWqe;
import org.hcasim.hca.device.send.ActiveWqes;
import org.hcasim.hca.device.send.SendTransport;
import org.hcasim.hca.device.wire.BthOperation;
import org.hcasim.hca.device.wire.Psn;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.Status;

/**
 * What all senders have in common: WQEs take consecutive PSNs and complete in that order. PSNs are
 * counted in 64 bits here, and cut to 24 on the wire.
 */
abstract class OrderedSender implements SendTransport {
  final QpCore qp;
  final QpPort port;
  final ActiveWqes wqes;

  // Each is one past the last PSN of its kind.
  private long assignedPsn;
  private long departedPsn;
  long acknowledgedPsn;

  OrderedSender(Parts parts) {
    this.qp = parts.qp();
    this.port = parts.port();
    this.wqes = parts.wqes();
  }

  @Override
  public void setAttributes(QpMove move) {
    if (move.setsSendPsn()) {
      assignedPsn = move.attributes().sendPsn & Psn.MASK;
      abandon();
    }
  }

  @Override
  public void abandon() {
    wqes.cancelStartedPackets();
    departedPsn = assignedPsn;
    acknowledgedPsn = assignedPsn;
  }

  @Override
  public final boolean assignPsns(ActiveWqe wqe) {
    if (assignedPsn + wqe.psnCount - acknowledgedPsn > Psn.WINDOW && wqes.oldest() != wqe) {
      return false;
    }
    wqe.firstPsn = assignedPsn;
    assignedPsn += wqe.psnCount;
    return true;
  }

  @Override
  public final boolean hasDeparted(long psn) {
    return psn < departedPsn;
  }

  @Override
  public OutgoingPacket newRequest(ActiveWqe wqe, int index, boolean last) {
    return request(wqe, index, index == 0, last, last && wqe.solicited);
  }

  @Override
  public final void fail(ActiveWqe oldest, Status status, String cause) {
    wqes.complete(oldest, status, qp.nowPs(), null);
    qp.monitor().failed(status + ": " + cause);
    stop();
  }

  /** Acts on a WQE that has failed. */
  abstract void stop();

  /** A request with the headers that its opcode calls for. */
  final OutgoingPacket request(
      ActiveWqe wqe, int index, boolean first, boolean last, boolean solicited) {
    Opcode opcode = wqe.opcode;
    OutgoingPacket packet =
        port.newPacket(BthOperation.ofRequest(opcode, first, last), wqe.firstPsn + index);
    packet.solicited = solicited;
    if (opcode.isAtomic()) {
      packet.remoteAddress = wqe.remoteAddress;
      packet.rkey = wqe.rkey;
      packet.rare().compareAdd = wqe.compareAdd;
      packet.rare().swap = wqe.swap;
    } else if (opcode == Opcode.RDMA_READ || (first && opcode.isWrite())) {
      // A read that is sent again asks only for what has not come.
      long offset = (long) index << qp.mtuShift();
      packet.remoteAddress = wqe.remoteAddress + offset;
      packet.rkey = wqe.rkey;
      packet.dmaLength = (int) (wqe.lengthBytes - offset);
    }
    if (last && (opcode.hasImmediate() || opcode == Opcode.SEND_WITH_INV)) {
      packet.rare().immediate = wqe.immediate;
    }
    return packet;
  }

  /** Notes that a request has left, and returns the PSN after those that it takes. */
  final long depart(RdmaPacket request) {
    boolean read = request.verb() == Opcode.RDMA_READ;
    long endPsn =
        unwrap(request.psn) + (read ? Psn.count(request.remoteBytes(), qp.mtuShift()) : 1);
    departedPsn = Math.max(departedPsn, endPsn);
    return endPsn;
  }

  /** Completes what lies below a PSN. False if a read or atomic before it is still unanswered. */
  final boolean acknowledge(long endPsn, long donePs) {
    long beforePsn = acknowledgedPsn;
    for (ActiveWqe wqe = wqes.oldest();
        wqe != null && wqe.started && acknowledgedPsn < endPsn && !wqe.opcode.isReadOrAtomic();
        wqe = wqes.oldest()) {
      acknowledgedPsn = Math.min(endPsn, wqe.endPsn());
      if (acknowledgedPsn == wqe.endPsn()) {
        wqes.complete(wqe, Status.SUCCESS, donePs, null);
        wqes.completeLocalWork(donePs);
      }
    }
    if (acknowledgedPsn != beforePsn) {
      progressed();
    }
    return acknowledgedPsn >= endPsn;
  }

  /** More PSNs have been acknowledged. */
  void progressed() {
    qp.monitor().progressed();
    wqes.reportIfDrained();
  }

  final long unwrap(int wirePsn) {
    return acknowledgedPsn + Psn.distance(wirePsn, acknowledgedPsn);
  }
}

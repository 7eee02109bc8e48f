package org.hcasim.hca.device.transport;

import org.hcasim.core.Pool;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.format.RdAtomicEncoding;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.port.AdapterPort;
import org.hcasim.hca.device.qp.QpErrors;
import org.hcasim.hca.device.receive.ArrivedRequest;
import org.hcasim.hca.device.wire.Aeth;
import org.hcasim.hca.device.wire.Psn;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.AsyncEvent;
import org.hcasim.hca.verbs.Status;

/** The receiver of RC. It takes requests in PSN order only, and decides how each is answered. */
class RcReceiver extends ConnectedReceiver {
  private final AdapterPort port;
  private final QpErrors errors;
  private final RdAtomicEncoding encoding;
  final RcResponseQueue responses;
  private int minRnrTimer;

  /** The message sequence number: how many requests have been taken whole. */
  private int msn;

  /** After one NAK the responder is silent until the PSN that it expects arrives. */
  private boolean nakSent;

  RcReceiver(Parts parts, RdAtomicEncoding encoding, Pool<QueuedResponse> pool) {
    super(parts);
    this.port = parts.port().adapterPort();
    this.errors = parts.errors();
    this.encoding = encoding;
    this.responses = new RcResponseQueue(parts, pool);
  }

  @Override
  public final void setAttributes(QpMove move) {
    super.setAttributes(move);
    if (move.setsPeer()) {
      nakSent = false;
      msn = 0;
      responses.reconnect();
    }
    if (move.setsMaxDestRdAtomic()) {
      responses.resources.setLimit(
          encoding.grantedAsResponder(
              move.attributes().maxDestRdAtomic, adapter.spec().maxDestRdAtomic()));
    }
    if (move.setsMinRnrTimer()) {
      minRnrTimer = move.attributes().minRnrTimer;
    }
  }

  @Override
  public final void receive(ArrivedRequest request, Pass pass) {
    RdmaPacket packet = request.packet;
    if (packet.psn != expectedPsn) {
      receiveOutOfSequence(request);
      return;
    }
    nakSent = false;
    if (!checkOrder(request)) {
      return;
    }
    if (packet.verb().isReadOrAtomic()) {
      takeReadOrAtomic(request);
    } else if (takePayload(request, pass)) {
      reportAccepted(request);
      msn += packet.isLast() ? 1 : 0;
      if (packet.ackRequested) {
        note(request, ArrivedRequest.Answer.ACKNOWLEDGEMENT, Aeth.ACK);
      }
    }
  }

  @Override
  public final void answer(ArrivedRequest request) {
    if (Aeth.syndrome(request.aeth) == Aeth.RNR_NAK) {
      request.aeth = Aeth.of(Aeth.RNR_NAK + minRnrTimer, request.aeth);
    }
    responses.add(request);
  }

  @Override
  public final void discardAnswers() {
    responses.clear();
  }

  /** A bad request puts both ends in error. */
  @Override
  final void refuse(ArrivedRequest request, int syndrome, String cause) {
    note(request, ArrivedRequest.Answer.ACKNOWLEDGEMENT, syndrome);
    qp.raise(
        syndrome == Aeth.REMOTE_ACCESS_NAK
            ? AsyncEvent.Kind.QP_ACCESS_ERR
            : AsyncEvent.Kind.QP_REQ_ERR);
    errors.receiveFailed(cause);
  }

  @Override
  final void noReceivePosted(ArrivedRequest request) {
    note(request, ArrivedRequest.Answer.ACKNOWLEDGEMENT, Aeth.RNR_NAK);

    nakSent = true;
  }

  @Override
  final void receiveFailed(ArrivedRequest request, Status status) {
    int syndrome =
        status == Status.LOC_LEN_ERR ? Aeth.INVALID_REQUEST_NAK : Aeth.REMOTE_OPERATION_NAK;
    note(request, ArrivedRequest.Answer.ACKNOWLEDGEMENT, syndrome);
  }

  @Override
  final void passOver(SelectiveReceiver.Placed packet) {
    super.passOver(packet);
    msn += packet.last() ? 1 : 0;
  }

  /** Tells the observer of a packet's payload. A held packet was reported when it came. */
  final void reportAccepted(ArrivedRequest request) {
    RdmaPacket packet = request.packet;
    if (packet.payloadBytes > 0 && qp.monitor().isObserved() && !request.resumed) {
      long fromPs = port.bookAccepted(packet);
      qp.monitor().payloadAccepted(packet.payloadBytes, fromPs, port.acceptedUntilPs());
    }
  }

  private void receiveOutOfSequence(ArrivedRequest request) {
    RdmaPacket packet = request.packet;

    if (Psn.distance(packet.psn, expectedPsn) > 0) {
      adapter.counters().outOfSequencePackets++;
      if (!nakSent) {
        note(request, ArrivedRequest.Answer.ACKNOWLEDGEMENT, Aeth.SEQUENCE_NAK);
        request.psn = expectedPsn;
        nakSent = true;
      }
      return;
    }
    adapter.counters().duplicateRequests++;
    request.duplicate = true;
    if (!packet.verb().isReadOrAtomic()) {
      note(request, ArrivedRequest.Answer.ACKNOWLEDGEMENT, Aeth.ACK);
      request.psn = (expectedPsn - 1) & Psn.MASK;
    } else if (packet.verb().isAtomic() || checkRkey(request, Access.REMOTE_READ)) {
      note(request, ArrivedRequest.Answer.DATA, Aeth.ACK);
    }
  }

  private void takeReadOrAtomic(ArrivedRequest request) {
    RdmaPacket packet = request.packet;
    boolean atomic = packet.verb().isAtomic();
    if (responses.resources.isFull()) {
      refuse(
          request,
          Aeth.INVALID_REQUEST_NAK,
          "more reads and atomics came than its max_dest_rd_atomic allows");
    } else if (atomic && packet.remoteAddress % RdmaPacket.ATOMIC_BYTES != 0) {
      refuse(
          request,
          Aeth.INVALID_REQUEST_NAK,
          "an atomic named the unaligned address 0x" + Long.toHexString(packet.remoteAddress));
    } else if (checkRkey(request, atomic ? Access.REMOTE_ATOMIC : Access.REMOTE_READ)) {
      responses.resources.admit();
      expectedPsn = (expectedPsn + Psn.count(packet.remoteBytes(), qp.mtuShift())) & Psn.MASK;
      msn++;
      note(request, ArrivedRequest.Answer.DATA, Aeth.ACK);
    }
  }

  final void note(ArrivedRequest request, ArrivedRequest.Answer answer, int syndrome) {
    request.answer = answer;
    request.aeth = Aeth.of(syndrome, msn);
  }
}

package org.hcasim.hca.device.receive;

import java.util.Objects;
import org.hcasim.hca.device.completion.DeviceCq;
import org.hcasim.hca.device.completion.QpCompletions;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.Lid;
import org.hcasim.hca.device.key.KeyTable;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.qp.QpErrors;
import org.hcasim.hca.device.wire.Grh;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.device.wire.Trip;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/** The receive WQE that one QP is filling: claimed from its queue or an SRQ, filled, completed. */
public final class ClaimedReceive {
  private final ReceiveParts parts;
  private final QpCore qp;
  private final QpCompletions completions;
  private final QpErrors errors;

  /** The QP's own queue or its SRQ; on XRC, the SRQ that the latest message named. */
  private @Nullable ReceivePrefetcher queue;

  private @Nullable DeviceCq xrcCq;
  private @Nullable FetchedReceive current;
  private boolean payloadInCqe;

  public ClaimedReceive(
      ReceiveParts parts,
      QpCore qp,
      QpCompletions completions,
      QpErrors errors,
      @Nullable ReceivePrefetcher queue) {
    this.parts = parts;
    this.qp = qp;
    this.completions = completions;
    this.errors = errors;
    this.queue = queue;
  }

  public void doorbellRung() {
    if (qp.state() == QpState.ERR) {
      flush();
    } else if (queue != null) {
      queue.prefetch();
    }
  }

  /** Takes receives from this XRC SRQ from now on. False if it is null, or not an XRC SRQ. */
  public boolean useXrcSrq(@Nullable ReceivePrefetcher srq) {
    xrcCq = srq == null ? null : srq.xrcCq;
    queue = xrcCq == null ? null : srq;
    return queue != null;
  }

  boolean canClaim() {
    return canClaimFrom(queue);
  }

  public boolean canClaimFrom(@Nullable ReceivePrefetcher source) {
    return current != null || (source != null && !source.isEmpty());
  }

  /**
   * Takes a receive for a new message, or keeps that of a message that was dropped. False if none
   * is posted.
   */
  public boolean claim(Pass pass) {
    if (current == null && queue != null) {
      current = queue.take();
    }
    if (current == null) {
      return false;
    }
    pass.work(parts.timing().receivePs());
    pass.waitUntil(current.fetchedPs);
    payloadInCqe = false;
    return true;
  }

  /** The message is a send of one packet, so it goes in the CQE if it fits. */
  public void preferCqe(int payloadBytes) {
    parts.work().shortestSendBytes = Math.min(parts.work().shortestSendBytes, payloadBytes);
    payloadInCqe = payloadBytes <= qp.context().receiveScatterBytes();
  }

  /** Puts a packet's payload in the receive. On failure the receive and the QP have failed. */
  public Status place(Pass pass, RdmaPacket packet, long offset) {
    FetchedReceive receive = Objects.requireNonNull(current);
    String refusal = packet.isFirst() ? checkKeys(receive) : null;
    if (refusal != null) {
      return fail(Status.LOC_PROT_ERR, "in a receive, " + refusal);
    }
    long roomBytes = receive.sges.totalBytes();
    if (offset + packet.payloadBytes > roomBytes) {
      return fail(
          Status.LOC_LEN_ERR,
          "a message was longer than the receive of " + roomBytes + " bytes that it came into");
    }
    if (!payloadInCqe) {
      parts.dma().scatter(pass, receive.buffers, offset, packet.data(), packet.payloadBytes);
    }
    return Status.SUCCESS;
  }

  /** Writes a datagram's GRH, or zeros if it is null, at the start of the receive. */
  public void placeGrh(Pass pass, byte @Nullable [] grh) {
    parts.dma().scatter(pass, Objects.requireNonNull(current).buffers, 0, grh, Grh.BYTES);
  }

  /** Starts the CQE of the message that this packet ends. */
  Completion beginCqe(RdmaPacket last) {
    Completion cqe = completions.begin(Completion.Kind.RECEIVE, Status.SUCCESS);
    cqe.opcode = last.verb();
    if (cqe.opcode.hasImmediate() || cqe.opcode == Opcode.SEND_WITH_INV) {
      cqe.immediate = last.rare().immediate;
    }
    cqe.solicited = last.solicited;
    cqe.multiPacket = !last.isFirst();
    cqe.sourceLid = Lid.of(last.source);
    cqe.serviceLevel = last.serviceLevel;
    if (payloadInCqe) {
      last.scatterTo(cqe);
    }
    return cqe;
  }

  /** Writes the receive's CQE. The trip is that of the message, or null if the receive failed. */
  @SuppressWarnings("NullAway") // A receive is claimed, from this queue.
  void complete(Completion cqe, @Nullable Trip trip, long donePs) {
    cqe.position = current.position;
    cqe.srqn = queue.srqn;
    if (queue.reader().report(cqe)) {

      long writtenPs = completions.addToReceiveCq(cqe, xrcCq, donePs, current.forcesEvent);
      if (trip != null) {
        qp.monitor().receiveCompleted(trip, donePs, writtenPs);
      }
    }
    parts.receives().give(current);
    current = null;
  }

  /** Flushes the receive being filled and the QP's own queue. An SRQ serves other QPs too. */
  public void flush() {
    do {
      if (current != null) {
        completeWith(Status.WR_FLUSH_ERR);
      }
      current = queue == null || queue.isShared() ? null : queue.takeToFlush();
    } while (current != null);
  }

  public void reset() {
    if (current != null) {
      parts.receives().give(current);
      current = null;
    }
    if (queue != null && !queue.isShared()) {
      queue.reset();
    }
  }

  private @Nullable String checkKeys(FetchedReceive receive) {
    KeyTable keys = parts.keys();
    int domain = queue != null && queue.isShared() ? queue.domain() : keys.domains().ofQp(qp.qpn());
    return receive.buffers.check(keys, Access.LOCAL_WRITE, qp.qpn(), domain);
  }

  private Status fail(Status status, String cause) {
    completeWith(status);
    errors.receiveFailed(cause);
    return status;
  }

  private void completeWith(Status status) {
    complete(completions.begin(Completion.Kind.RECEIVE, status), null, qp.nowPs());
  }
}

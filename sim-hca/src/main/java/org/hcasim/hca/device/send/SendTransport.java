package org.hcasim.hca.device.send;

import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.hcasim.core.Time;
import org.hcasim.core.Timer;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.pipeline.QpPipeline;
import org.hcasim.hca.device.port.OutgoingPacket;
import org.hcasim.hca.device.port.QpPort;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.qp.QpErrors;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.Status;

/**
 * The sender's half of a transport: its headers, its PSNs, and when a WQE is complete. Only the
 * {@link Requester} and its {@link Packetizer} call it. The defaults suit a transport without
 * acknowledgements.
 */
public interface SendTransport {
  /** What the transport of one QP is handed. */
  record Parts(
      SendParts adapter,
      QpCore qp,
      QpPipeline pipeline,
      QpPort port,
      ActiveWqes wqes,
      WqeFetcher fetcher,
      Timers timers,
      QpErrors errors) {}

  /** The events of a transport. After each, the requester looks for packets to send. */
  interface Timers {
    Timer newTimer(Runnable onExpiry);

    /** An action to schedule, which returns false if it has changed nothing. */
    LongConsumer newAction(LongPredicate action);
  }

  /** A packet to send again, with all headers and no payload yet, and its index in its WQE. */
  record Copy(ActiveWqe wqe, int index, OutgoingPacket packet) {}

  void setAttributes(QpMove move);

  boolean allows(Opcode opcode);

  /** Whether a message may be longer than the MTU. */
  default boolean segmentsMessages() {
    return true;
  }

  /** False if the WQE must wait, because its PSNs could not be told from old ones. */
  boolean assignPsns(ActiveWqe wqe);

  /** Whether an RNR NAK has stopped the queue. */
  default boolean isWaitingAfterRnr() {
    return false;
  }

  /** Whether {@code max_rd_atomic} reads and atomics are outstanding. */
  default boolean isAtReadLimit() {
    return false;
  }

  /**
   * When the data of all reads and atomics is in memory; {@link Time#NEVER} if one is unanswered.
   */
  default long readsDonePs() {
    return 0;
  }

  /** Whether a packet with this PSN has been on the wire before. */
  boolean hasDeparted(long psn);

  /** Returns the WQE's packet with this index, with all headers and no payload yet. */
  OutgoingPacket newRequest(ActiveWqe wqe, int index, boolean last);

  /** Whether a packet is to be sent again on its own, ahead of the next new one. */
  default boolean hasLostPacket() {
    return false;
  }

  default Copy takeLostPacket() {
    throw new IllegalStateException("this transport sends no packet again on its own");
  }

  /** Whether such a packet has still to arrive, so that the WQEs after it cannot complete. */
  default boolean isRepairing() {
    return false;
  }

  /** A request has started onto the wire. Returns whether that may let more be sent. */
  boolean departing(OutgoingPacket request, long lastBitPs);

  /** Whether an ACK, a NAK or a response with data is about a request that is outstanding. */
  default boolean awaits(RdmaPacket response) {
    return false;
  }

  /** Takes a packet that it {@link #awaits}, and returns when the packet's buffer is free. */
  default long receive(RdmaPacket response) {
    throw new IllegalStateException("this transport awaits no response");
  }

  /** Completes the oldest WQE with an error, and stops the send queue or the whole QP. */
  void fail(ActiveWqe oldest, Status status, String cause);

  /** Gives up all that is outstanding. */
  void abandon();
}

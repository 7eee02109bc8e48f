package org.hcasim.hca.device.transport;

import java.util.BitSet;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.key.KeyView;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.receive.ArrivedRequest;
import org.hcasim.hca.device.receive.ArrivedRequest.Answer;
import org.hcasim.hca.device.receive.ClaimedReceive;
import org.hcasim.hca.device.receive.HeldRequest;
import org.hcasim.hca.device.receive.ReceiveParts;
import org.hcasim.hca.device.receive.ReceiveTransport;
import org.hcasim.hca.device.wire.Aeth;
import org.hcasim.hca.device.wire.Psn;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.device.wire.Sack;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * The receiver of RC and XRC that keeps the packets which come before their turn. It places those
 * of a write at once. Any other takes a receive or reads memory, so it is held, and given to the
 * in-order receiver in its turn. ACKs say which packets it has.
 */
final class SelectiveReceiver implements ReceiveTransport {
  /** A packet that came early. */
  private sealed interface Early {}

  /** What the in-order receiver must know of a write's packet whose payload is in memory. */
  record Placed(
      boolean first,
      boolean last,
      boolean ackRequested,
      int bytes,
      @Nullable KeyView key,
      long address)
      implements Early {}

  private record Held(HeldRequest packet) implements Early {}

  final RcReceiver inOrder;
  private final ReceiveParts adapter;
  private final Consumer<HeldRequest> resume;

  /** By PSN, counted in 64 bits. */
  private final NavigableMap<Long, Early> early = new TreeMap<>();

  private long expectedPsn;

  /** Of the message of the packet last taken in order, before later writes were passed over. */
  private long messageBytes;

  /** Whether the held packet with that PSN is on its way through the responder again. */
  private boolean resuming;

  /** Whether a packet has shown that the requester does not use go-back-N. */
  private boolean peerIsSelective;

  SelectiveReceiver(RcReceiver inOrder, Consumer<HeldRequest> resume) {
    this.inOrder = inOrder;
    this.adapter = inOrder.adapter;
    this.resume = resume;
  }

  @Override
  public void setAttributes(QpMove move) {
    inOrder.setAttributes(move);
    if (move.setsPeer()) {
      expectedPsn = inOrder.expectedPsn;
      peerIsSelective = false;
    }
  }

  @Override
  public boolean hasReceiveFor(RdmaPacket request, ClaimedReceive receive) {
    return inOrder.hasReceiveFor(request, receive);
  }

  @Override
  public void receive(ArrivedRequest request, Pass pass) {
    long psn = expectedPsn + Psn.distance(request.packet.psn, expectedPsn);
    peerIsSelective |= request.packet.rare().resent;
    if (request.resumed) {
      resuming = false;
      takeInOrder(request, pass);
    } else if (early.containsKey(psn) || (psn < expectedPsn && isSpareRead(request.packet))) {
      adapter.counters().duplicateRequests++;
      request.duplicate = true;
      if (psn == expectedPsn) {
        // It found no receive in its turn, and this is the sender's next try.
        resumeHeld();
      } else {
        acknowledge(request);
      }
    } else if (psn > expectedPsn) {
      adapter.counters().outOfSequencePackets++;
      early.put(psn, takeEarly(request, pass));
      if (request.packet.ackRequested) {
        acknowledge(request);
      }
    } else {
      takeInOrder(request, pass);
    }
  }

  @Override
  public void describeMessage(RdmaPacket last, Completion cqe) {
    inOrder.describeMessage(last, cqe);
    cqe.byteCount = messageBytes;
  }

  @Override
  public void answer(ArrivedRequest request) {
    RdmaPacket packet = request.packet;
    if (request.answer == Answer.DATA) {
      inOrder.responses.addDataInAnyOrder(request);
      int packets = Psn.count(packet.remoteBytes(), inOrder.qp.mtuShift());
      // A response acknowledges only its own request, and tells of no later one.
      if (packet.rare().resent || Psn.distance(request.psn, packet.psn) >= packets) {
        request.duplicate = true;
        inOrder.responses.addAck(request, sack(request));
      }
    } else if (Aeth.syndrome(request.aeth) == Aeth.ACK) {
      inOrder.responses.addAck(request, sack(request));
    } else {
      inOrder.answer(request);
    }
  }

  @Override
  public void discardAnswers() {
    inOrder.discardAnswers();
    early.clear();
    resuming = false;
  }

  /**
   * A read request that was only late comes twice. To answer both would repeat all of its packets,
   * so the second gets an ACK, after which the requester asks for those that it lacks.
   */
  private boolean isSpareRead(RdmaPacket duplicate) {
    return peerIsSelective
        && duplicate.verb() == Opcode.RDMA_READ
        && !duplicate.rare().asksAgain
        && duplicate.remoteBytes() > inOrder.qp.mtuBytes();
  }

  private Early takeEarly(ArrivedRequest request, Pass pass) {
    RdmaPacket packet = request.packet;
    inOrder.reportAccepted(request);
    int bytes = packet.payloadBytes;
    if (packet.verb() == Opcode.RDMA_WRITE
        && inOrder.suitsMtu(packet)
        && packet.remoteBytes() >= bytes) {
      KeyView key = bytes == 0 ? null : inOrder.keyOf(packet, Access.REMOTE_WRITE);
      if (key != null) {
        adapter.dma().write(pass, key, packet.remoteAddress, packet.data(), 0, bytes);
      }
      if (key != null || packet.remoteBytes() == 0) {
        return new Placed(
            packet.isFirst(),
            packet.isLast(),
            packet.ackRequested,
            bytes,
            key,
            packet.remoteAddress);
      }
    }
    // A bad write is held too, so that it is refused in its turn. The trip goes back only then.
    request.duplicate = true;
    return new Held(new HeldRequest(packet));
  }

  private void takeInOrder(ArrivedRequest request, Pass pass) {
    inOrder.receive(request, pass);
    if (request.answer != Answer.NONE && Aeth.syndrome(request.aeth) != Aeth.ACK) {
      return;
    }
    messageBytes = inOrder.receivedBytes;
    boolean ackIsDue = false;
    int taken = Psn.distance(inOrder.expectedPsn, expectedPsn);
    if (taken > 0 && !early.isEmpty()) {
      early.headMap(expectedPsn + taken).clear();
    }
    expectedPsn += taken;
    while (taken > 0 && early.get(expectedPsn) instanceof Placed placed) {
      early.remove(expectedPsn++);
      inOrder.passOver(placed);
      ackIsDue |= placed.ackRequested;
    }
    if (request.answer == Answer.DATA) {
      request.psn = (int) (expectedPsn - 1) & Psn.MASK;
    } else if (ackIsDue || request.answer == Answer.ACKNOWLEDGEMENT) {
      acknowledge(request);
    }
    if (taken > 0) {
      resumeHeld();
    }
  }

  private void resumeHeld() {
    if (!resuming && early.get(expectedPsn) instanceof Held held) {
      resuming = true;
      resume.accept(held.packet);
    }
  }

  private void acknowledge(ArrivedRequest request) {
    inOrder.note(request, Answer.ACKNOWLEDGEMENT, Aeth.ACK);
    request.psn = (int) (expectedPsn - 1) & Psn.MASK;
  }

  /**
   * What has come beyond the PSN that the answer acknowledges; null if a plain ACK says it all.
   * Packets that were taken since the request was, are only listed: their data may not be in memory
   * yet.
   */
  private @Nullable Sack sack(ArrivedRequest request) {
    RdmaPacket packet = request.packet;
    // A held packet came earlier, so it overtakes nothing now.
    boolean answersCopy = packet.rare().resent && !request.resumed;
    if (early.isEmpty() && !answersCopy) {
      return null;
    }
    long firstPsn = expectedPsn + Psn.distance(request.psn + 1, expectedPsn);
    long endPsn = early.isEmpty() ? expectedPsn : early.lastKey() + 1;
    int covered = (int) Math.min(endPsn - firstPsn, Sack.mostPsns(inOrder.qp.mtuBytes()));
    BitSet arrived = new BitSet(covered);
    arrived.set(0, (int) Math.min(covered, expectedPsn - firstPsn));
    early.headMap(firstPsn + covered).keySet().forEach(psn -> arrived.set((int) (psn - firstPsn)));
    return new Sack(
        (int) endPsn & Psn.MASK, answersCopy ? packet.psn : Sack.NO_COPY, covered, arrived);
  }
}

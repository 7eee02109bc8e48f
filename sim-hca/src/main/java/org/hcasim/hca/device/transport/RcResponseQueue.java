package org.hcasim.hca.device.transport;

import java.util.ArrayDeque;
import org.hcasim.core.Pool;
import org.hcasim.hca.device.key.KeyView;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.pipeline.QpPipeline;
import org.hcasim.hca.device.port.OutgoingPacket;
import org.hcasim.hca.device.port.PacketSource;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.receive.ArrivedRequest;
import org.hcasim.hca.device.receive.ReceiveParts;
import org.hcasim.hca.device.receive.ReceiveTransport;
import org.hcasim.hca.device.spec.AdapterTiming;
import org.hcasim.hca.device.wire.Aeth;
import org.hcasim.hca.device.wire.BthOperation;
import org.hcasim.hca.device.wire.Psn;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.device.wire.Sack;
import org.hcasim.hca.device.wire.Trip;
import org.hcasim.hca.host.Bytes;
import org.jspecify.annotations.Nullable;

/** What an RC responder sends, in PSN order: ACKs, NAKs, read data and the results of atomics. */
final class RcResponseQueue extends PacketSource {
  private static final int TRIP_REPEATS = 8;

  final ResponderResources resources = new ResponderResources();
  private final ReceiveParts adapter;
  private final QpCore qp;
  private final QpPipeline pipeline;
  private final Pool<QueuedResponse> pool;
  private final ArrayDeque<QueuedResponse> queued = new ArrayDeque<>(0);

  /** The responses in {@link #queued}, plus the packets started from it that have not left. */
  private int backlog;

  private long lastReadyPs;
  private long atomicDonePs;

  /** An ACK that waits for the wire, and can still be made to acknowledge more. */
  private @Nullable RdmaPacket waitingAck;

  /** The trip of the latest send or write that was acknowledged. */
  private @Nullable Trip latestTrip;

  private int tripRepeatsLeft;

  RcResponseQueue(ReceiveTransport.Parts parts, Pool<QueuedResponse> pool) {
    super(parts.port());
    this.adapter = parts.adapter();
    this.qp = parts.qp();
    this.pipeline = parts.pipeline();
    this.pool = pool;
  }

  /** Sends or queues the answer to a request that has left the receive pipeline. */
  void add(ArrivedRequest request) {
    if (request.answer == ArrivedRequest.Answer.ACKNOWLEDGEMENT) {
      acknowledge(request, null);
    } else {
      queueData(request, /* goesBack= */ request.duplicate);
    }
    if (backlog > 0) {
      advance();
    }
  }

  /** As {@link #add}, for a requester that asks again only for what it lacks. */
  void addDataInAnyOrder(ArrivedRequest request) {
    queueData(request, /* goesBack= */ false);
    advance();
  }

  void addAck(ArrivedRequest request, @Nullable Sack sack) {
    acknowledge(request, sack);
    if (backlog > 0) {
      advance();
    }
  }

  /** Forgets the requests of an earlier connection. */
  void reconnect() {
    resources.clear();
    latestTrip = null;
  }

  void clear() {
    while (!queued.isEmpty()) {
      discardNewest();
    }
    waitingAck = null;
  }

  @Override
  protected boolean prepare() {
    return !queued.isEmpty() && !isPaced();
  }

  @Override
  protected void sendNext() {
    QueuedResponse response = queued.getFirst();
    lastReadyPs = Math.max(lastReadyPs, qp.nowPs());
    OutgoingPacket packet =
        response.acknowledgement == null ? nextDataPacket(response) : response.acknowledgement;
    if (++response.sentPackets == response.packets) {
      if (response.acknowledgement == null) {
        resources.markAnswered(response.firstPsn);
      }
      pool.give(queued.removeFirst());
      backlog--;
    }
    backlog++;
    port.start(this, packet, lastReadyPs);
  }

  @Override
  protected void departing(OutgoingPacket packet, long lastBitPs) {
    backlog -= packet.holdsTransmitBuffer() ? 1 : 0;
    if (packet == waitingAck) {
      waitingAck = null;
    }
  }

  private void acknowledge(ArrivedRequest request, @Nullable Sack sack) {
    boolean mergeable = Aeth.syndrome(request.aeth) == Aeth.ACK && sack == null;
    boolean behindData = backlog > 0;
    if (mergeable && !behindData && waitingAck != null) {
      waitingAck.psn = request.psn;
      waitingAck.aeth = request.aeth;
      returnTrip(request, waitingAck);
      return;
    }
    OutgoingPacket packet = port.newPacket(BthOperation.ACKNOWLEDGE, request.psn);
    packet.aeth = request.aeth;
    if (sack != null) {
      packet.addSack(sack);
    }
    returnTrip(request, packet);
    if (behindData) {
      // If it passed a response, the requester would take that response for lost.
      waitingAck = null;
      enqueue(request.psn, 1).acknowledgement = packet;
    } else {
      waitingAck = mergeable && adapter.spec().ackEvery() > 1 ? packet : null;
      port.sendAhead(this, packet);
    }
  }

  /**
   * An ACK may be lost, so the latest trip is repeated by the next few ACKs that have none of their
   * own, and by the answer to each request that is refused or is a duplicate.
   */
  private void returnTrip(ArrivedRequest request, RdmaPacket ack) {
    boolean accepted = !request.duplicate && Aeth.syndrome(request.aeth) == Aeth.ACK;
    if (accepted && request.packet.tripCount() > 0) {
      if (latestTrip == null) {
        latestTrip = new Trip();
      }
      latestTrip.copyFrom(request.packet.trip(0));
      ack.addTrip().copyFrom(latestTrip);
      tripRepeatsLeft = TRIP_REPEATS;
    } else if ((!accepted || tripRepeatsLeft > 0) && latestTrip != null && ack.tripCount() == 0) {
      ack.addTrip().copyFrom(latestTrip);
      tripRepeatsLeft -= accepted ? 1 : 0;
    }
  }

  /**
   * A repeated response tells the times of the first, so that the retry counts as waiting for it.
   */
  private void returnTrip(QueuedResponse response, RdmaPacket first) {
    ResponderResources.Entry entry = resources.find(response.firstPsn);
    if (entry != null) {
      if (entry.trip.respondedPs == 0) {
        entry.trip.respondedPs = lastReadyPs;
      }
      first.addTrip().copyFrom(entry.trip);
    }
  }

  private void queueData(ArrivedRequest request, boolean goesBack) {
    RdmaPacket packet = request.packet;
    int packets = Psn.count(packet.remoteBytes(), qp.mtuShift());
    boolean repeated = request.duplicate;
    boolean atomic = packet.verb().isAtomic();
    ResponderResources.Entry entry =
        repeated ? resources.find(packet.psn) : resources.remember(packet.psn, packets);
    if (entry == null) {
      return;
    }
    if (!repeated) {
      entry.trip.copyFrom(packet.trip(0));
    }
    if (atomic && request.key != null) {
      entry.atomicResult = adapter.atomics().execute(packet, request.key);
    }
    // The requester has gone back, so it will ask again for all that follows.
    while (goesBack
        && !queued.isEmpty()
        && Psn.distance(queued.getLast().firstPsn + queued.getLast().packets, packet.psn) > 0) {
      discardNewest();
    }
    waitingAck = null;
    QueuedResponse response = enqueue(packet.psn, packets);
    response.atomic = atomic;
    response.repeated = repeated;
    response.selective = repeated && !goesBack;
    response.aeth = request.aeth;
    response.atomicResult = entry.atomicResult;
    response.key = request.key;
    response.address = packet.remoteAddress;
    response.lengthBytes = packet.remoteBytes();
  }

  private QueuedResponse enqueue(int firstPsn, int packets) {
    QueuedResponse response = pool.take();
    response.acknowledgement = null;
    response.firstPsn = firstPsn;
    response.packets = packets;
    response.sentPackets = 0;
    queued.add(response);
    backlog++;
    return response;
  }

  private void discardNewest() {
    QueuedResponse response = queued.removeLast();
    backlog--;
    if (response.acknowledgement != null) {
      port.recycle(response.acknowledgement);
    }
    pool.give(response);
  }

  private OutgoingPacket nextDataPacket(QueuedResponse response) {
    AdapterTiming timing = adapter.timing();
    int index = response.sentPackets;
    Pass pass = pipeline.begin(timing.packetPs() + (index == 0 ? timing.readPs() : 0));
    BthOperation operation =
        response.atomic
            ? BthOperation.ATOMIC_ACKNOWLEDGE
            : BthOperation.ofReadResponse(index == 0, index == response.packets - 1);
    OutgoingPacket packet = port.newPacket(operation, response.firstPsn + index);
    packet.aeth = operation == BthOperation.READ_RESPONSE_MIDDLE ? 0 : response.aeth;
    packet.payloadBytes = qp.payloadBytes(response.lengthBytes, index);
    KeyView key = response.key;
    if (response.atomic) {
      adapter.work().answeredAtomic = true;
      if (response.atomicResult != 0) {
        Bytes.putLongLe(packet.writableData(), 0, response.atomicResult);
      }
      if (key != null) {
        atomicDonePs = adapter.atomics().time(pass, key, response.address, atomicDonePs);
      }
    } else {
      adapter.work().answeredRead = true;
      if (key != null && packet.payloadBytes > 0) {
        long address = response.address + ((long) index << qp.mtuShift());
        adapter.dma().read(pass, key, address, packet, 0, packet.payloadBytes);
      }
    }
    if (response.repeated) {
      adapter.counters().retransmittedPackets++;
      packet.rare().resent = response.selective;
    }
    lastReadyPs = Math.max(lastReadyPs, pass.finish() + timing.transmitLatencyPs());
    if (index == 0) {
      returnTrip(response, packet);
    }
    return packet;
  }
}

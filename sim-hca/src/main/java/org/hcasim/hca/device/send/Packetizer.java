package org.hcasim.hca.device.send;

import org.hcasim.hca.device.observe.Milestone;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.pipeline.QpPipeline;
import org.hcasim.hca.device.port.OutgoingPacket;
import org.hcasim.hca.device.port.PacketSource;
import org.hcasim.hca.device.port.QpPort;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.qp.QpMonitor;
import org.hcasim.hca.device.spec.AdapterTiming;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.device.wire.Trip;
import org.hcasim.hca.host.Bytes;

/** Cuts one QP's started WQEs into packets, reads their payload, and hands them to the port. */
final class Packetizer {
  private final SendParts parts;
  private final QpCore qp;
  private final QpPipeline pipeline;
  private final QpPort port;
  private final ActiveWqes wqes;
  private final SlowStart slowStart;
  private long lastReadyPs;

  Packetizer(SendParts parts, QpCore qp, QpPipeline pipeline, QpPort port, ActiveWqes wqes) {
    this.parts = parts;
    this.qp = qp;
    this.pipeline = pipeline;
    this.port = port;
    this.wqes = wqes;
    this.slowStart = new SlowStart(parts, qp, wqes, port.adapterPort().fabricPort());
  }

  /**
   * Sends the packet at the cursor. The WQE's first packet begins no earlier than {@code wqePs}.
   */
  void sendNext(PacketSource source, SendTransport transport, ActiveWqe wqe, long wqePs) {
    AdapterTiming timing = parts.timing();
    int index = wqes.cursorPacket();
    boolean readOrAtomic = wqe.opcode.isReadOrAtomic();
    boolean last = readOrAtomic || index == wqe.psnCount - 1;
    Pass pass = pipeline.begin(timing.packetPs());
    if (wqe.sentEpoch != wqes.epoch()) {
      pass.work(timing.wqePs());
      pass.waitUntil(wqePs);
    }

    OutgoingPacket packet = transport.newRequest(wqe, index, last);
    fill(packet, wqe, index, pass);
    if (last) {
      wqes.movePast(wqe);
    } else {
      wqes.moveToNextPacket();
    }
    port.start(source, packet, lastReadyPs);
  }

  /** Sends a lost packet, once its WQE has been read again. The cursor stays where it is. */
  void sendAgain(PacketSource source, SendTransport.Copy copy) {
    Pass pass = pipeline.begin(parts.timing().packetPs() + parts.timing().wqePs());
    pass.waitUntil(copy.wqe().readyPs);
    fill(copy.packet(), copy.wqe(), copy.index(), pass);
    port.start(source, copy.packet(), lastReadyPs);
  }

  /** Gives a packet its payload and its notes, ends its pass, and sets {@link #lastReadyPs}. */
  private void fill(OutgoingPacket packet, ActiveWqe wqe, int index, Pass pass) {
    AdapterTiming timing = parts.timing();
    if (wqe.opcode.isReadOrAtomic()) {
      pass.work(timing.readPs());
      parts.work().askedReadOrAtomic = true;
    } else {
      loadPayload(pass, wqe, index, packet);
    }
    long heldPs = slowStart.restartIfIdle(wqe);
    long readyPs = pass.finish() + timing.transmitLatencyPs();
    long gapPs = slowStart.started(packet.payloadBytes, readyPs - qp.nowPs());
    // A QP's packets leave in order, whichever payload comes back first.
    lastReadyPs = Math.max(lastReadyPs + gapPs, readyPs);

    QpMonitor monitor = qp.monitor();
    if (wqe.sentEpoch < 0) {
      monitor.report(wqe.request, Milestone.STARTED, qp.nowPs() - heldPs + pass.unitQueuedPs());
      monitor.report(wqe.request, Milestone.PAYLOAD_READ, lastReadyPs);
    }
    packet.request = wqe.request;
    packet.postedOpcode = wqe.opcode;
    packet.epoch = wqes.epoch();
    wqe.sentEpoch = wqes.epoch();
    if (packet.isLast()) {
      Trip trip = packet.addTrip();
      trip.begin(wqe.request);
      if (wqe.opcode.isSend() || wqe.opcode.hasImmediate()) {
        monitor.writeNote(trip);
      }
    }
  }

  /** Until when the slow start holds back the packet at the cursor; 0 if it does not. */
  long slowStartEndPs(ActiveWqe wqe) {
    return slowStart.nextStartPs(wqe, lastReadyPs);
  }

  private void loadPayload(Pass pass, ActiveWqe wqe, int index, RdmaPacket packet) {
    int inlineFrom = 0;
    int inlineBytes = wqe.inlineBytes;
    long gatherFrom;
    if (wqe.isTso()) {
      pass.work(parts.timing().lsoSegmentPs());
      gatherFrom = (long) index * wqe.mssBytes;
      packet.payloadBytes =
          inlineBytes + (int) Math.min(wqe.mssBytes, wqe.sges.totalBytes() - gatherFrom);
    } else {
      long offset = (long) index << qp.mtuShift();
      packet.payloadBytes = qp.payloadBytes(wqe.lengthBytes, index);
      inlineFrom = (int) Math.min(offset, wqe.inlineBytes);
      inlineBytes = Math.min(wqe.inlineBytes - inlineFrom, packet.payloadBytes);
      gatherFrom = offset - inlineFrom;
    }
    if (!Bytes.allZero(wqe.inline, inlineFrom, inlineBytes)) {
      System.arraycopy(wqe.inline, inlineFrom, packet.writableData(), 0, inlineBytes);
    }
    parts.dma().gather(pass, wqe.buffers, gatherFrom, packet, inlineBytes);
  }
}

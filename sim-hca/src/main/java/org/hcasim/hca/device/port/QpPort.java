package org.hcasim.hca.device.port;

import org.hcasim.fabric.congestion.RateLimiter;
import org.hcasim.fabric.node.Port;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.format.StaticRate;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.wire.BthOperation;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.jspecify.annotations.Nullable;

/** One QP's use of its port: its lane, its rate limits, and the CNPs that it sends and gets. */
public final class QpPort {
  final QpCore qp;
  final AdapterPort adapterPort;
  private final Port fabricPort;
  private final PacketPool packets;
  Transmitter transmitter;
  @Nullable RateLimiter limiter;
  @Nullable StaticRatePacer pacer;
  private @Nullable CnpSender cnps;

  public QpPort(QpCore qp, AdapterPort adapterPort) {
    this.qp = qp;
    this.adapterPort = adapterPort;
    this.fabricPort = adapterPort.fabricPort();
    this.packets = adapterPort.parts.packets();
    this.transmitter = adapterPort.transmitter(0);
  }

  public AdapterPort adapterPort() {
    return adapterPort;
  }

  public void setAttributes(QpMove move) {
    if (move.setsPeer()) {
      limiter = fabricPort.newRateLimiter();
    }
    if (move.setsAddress()) {
      transmitter = adapterPort.transmitter(qp.serviceLevel());
      setStaticRate(move.attributes().staticRate);
    }
  }

  /** Takes an {@code ibv_rate} code for the packets from now on. */
  public void setStaticRate(int code) {
    if (pacer == null && code != StaticRate.NONE) {
      pacer = new StaticRatePacer(adapterPort.parts.scheduler(), fabricPort.framing());
    }
    if (pacer != null) {
      pacer.setRate(code);
    }
  }

  public void reset() {
    pacer = null;
    if (cnps != null) {
      cnps.reset();
    }
  }

  /** An empty packet from the QP to its peer. */
  public OutgoingPacket newPacket(BthOperation operation, long psn) {
    OutgoingPacket packet = packets.take();
    qp.begin(packet, operation, psn);
    return packet;
  }

  /** Frees the buffer that a packet has held since it arrived. */
  public void release(RdmaPacket packet) {
    adapterPort.release(packet);
  }

  /** See {@link Port#releaseAhead}. */
  public boolean releaseAhead(RdmaPacket packet, long timePs) {
    return adapterPort.releaseAhead(packet, timePs);
  }

  /** Gives back a packet that will not be sent, or that has arrived and been dealt with. */
  public void recycle(RdmaPacket packet) {
    packets.give(packet);
  }

  /** Starts a packet in its source's turn. It will be ready for the wire at {@code readyPs}. */
  public void start(PacketSource source, OutgoingPacket packet, long readyPs) {
    packet.packetSource = source;
    if (limiter != null) {
      limiter.sent(packet);
    }
    if (pacer != null) {
      pacer.sent(packet);
    }
    transmitter.start(packet, readyPs);
  }

  /** Sends an ACK or NAK ahead of the lane's other packets. It needs no turn and no buffer. */
  public void sendAhead(PacketSource source, OutgoingPacket packet) {
    packet.packetSource = source;
    adapterPort.sendAhead(packet);
  }

  /** Answers a packet that a switch has marked. */
  void sendCnp(RdmaPacket marked) {
    if (cnps == null) {
      cnps = new CnpSender(this);
    }
    cnps.answer(marked);
  }

  void receiveCnp() {
    adapterPort.parts.counters().cnpsReceived++;
    if (limiter != null) {
      limiter.cnpReceived();
    }
  }
}

package org.hcasim.hca.device.port;

import java.util.function.IntFunction;
import org.hcasim.core.Event;
import org.hcasim.core.Pool;
import org.hcasim.core.Scheduler;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.node.Port;
import org.hcasim.fabric.node.PortListener;
import org.hcasim.hca.device.observe.AdapterCounters;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.device.spec.AdapterTiming;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.host.bus.Bus;
import org.jspecify.annotations.Nullable;

/**
 * One port of an adapter. It hands each arriving packet to its QP. The packet holds the port's
 * buffer until its payload has crossed the bus, so a slow bus pushes back on the fabric.
 */
public final class AdapterPort implements PortListener {
  /** The end of the time for which a response with data holds the port's buffer. */
  @SuppressWarnings("NullAway.Init") // A pooled object.
  public static final class BufferRelease extends Event {
    private AdapterPort port;
    private RdmaPacket packet;

    @Override
    protected void fire() {
      port.discard(packet);
      port.parts.releases().give(this);
    }
  }

  /** What all ports of an adapter use. */
  public record Parts(
      Scheduler scheduler,
      AdapterSpec spec,
      AdapterTiming timing,
      Bus bus,
      PacketPool packets,
      Pool<BufferRelease> releases,
      AdapterCounters counters,
      IntFunction<? extends @Nullable PacketSink> qps) {}

  final Parts parts;
  private final Port fabricPort;
  private final int address;
  private final IntFunction<? extends @Nullable PacketSink> qps;
  private final @Nullable Transmitter[] transmitters;
  private @Nullable Loopback loopback;

  /** For observers only: when the payload accepted so far has come in. */
  private long acceptedPs;

  public AdapterPort(Parts parts, Port fabricPort) {
    this.parts = parts;
    this.fabricPort = fabricPort;
    this.address = fabricPort.address();
    this.qps = parts.qps();
    this.transmitters = new Transmitter[fabricPort.lanes()];
    fabricPort.attach(this, parts.spec().receiveBufferBytes());
  }

  public Port fabricPort() {
    return fabricPort;
  }

  /** The longest time for which packets of any one lane have waited for room in its buffer. */
  public long transmitBufferFullPs() {
    long longestPs = 0;
    for (Transmitter transmitter : transmitters) {
      longestPs = Math.max(longestPs, transmitter == null ? 0 : transmitter.fullPs());
    }
    return longestPs;
  }

  Transmitter transmitter(int serviceLevel) {
    int lane = fabricPort.laneOf(serviceLevel);
    Transmitter transmitter = transmitters[lane];
    if (transmitter == null) {
      transmitter =
          new Transmitter(
              parts.scheduler(),
              this,
              parts.spec().transmitBufferBytes(),
              parts.timing().transmitLatencyPs());
      transmitters[lane] = transmitter;
    }
    return transmitter;
  }

  void send(OutgoingPacket packet) {
    if (packet.destination == address) {
      loopback().send(packet);
    } else {
      fabricPort.send(packet);
    }
  }

  void sendAhead(OutgoingPacket packet) {
    if (packet.destination == address) {
      loopback().sendAhead(packet);
    } else {
      fabricPort.sendAhead(packet);
    }
  }

  void release(RdmaPacket packet) {
    if (packet.source == address) {
      loopback().release(packet);
    } else {
      fabricPort.release(packet);
    }
  }

  boolean releaseAhead(RdmaPacket packet, long timePs) {
    return packet.source != address && fabricPort.releaseAhead(packet, timePs);
  }

  @Override
  public void departing(Packet packet, long lastBitPs) {
    ((OutgoingPacket) packet).depart(lastBitPs);
  }

  @Override
  public void receive(Packet arrived) {
    RdmaPacket packet = (RdmaPacket) arrived;
    PacketSink sink = qps.apply(packet.destinationQpn);
    if (sink == null || !sink.port().qp.accepts(packet)) {
      discard(packet);
      return;
    }
    if (packet.congestionMarked) {
      sink.port().sendCnp(packet);
    }
    if (packet.isRequest()) {
      sink.receiveRequest(packet);
    } else if (packet.kind == Packet.Kind.ACK) {
      sink.receiveResponse(packet);
      discard(packet);
    } else if (packet.kind == Packet.Kind.DATA) {
      discardAt(packet, sink.receiveResponse(packet));
    } else {
      sink.port().receiveCnp();
      discard(packet);
    }
  }

  /**
   * For observers: gives the payload of a packet that has just been accepted a span of time, and
   * returns its start. The span ends at {@link #acceptedUntilPs}. It is as long as the slower of
   * wire and bus needs, so that no rate computed from the spans can exceed either.
   */
  public long bookAccepted(RdmaPacket packet) {
    long wirePs = packet.wirePs();
    long fromPs = Math.max(acceptedPs, parts.scheduler().nowPs() - wirePs);
    acceptedPs = fromPs + Math.max(wirePs, parts.bus().writeDurationPs(packet.payloadBytes));
    return fromPs;
  }

  public long acceptedUntilPs() {
    return acceptedPs;
  }

  private Loopback loopback() {
    if (loopback == null) {
      loopback = new Loopback(parts.scheduler(), this, parts.spec().receiveBufferBytes());
    }
    return loopback;
  }

  private void discardAt(RdmaPacket packet, long timePs) {
    BufferRelease release = parts.releases().take();
    release.port = this;
    release.packet = packet;
    parts.scheduler().schedule(release, timePs);
  }

  private void discard(RdmaPacket packet) {
    release(packet);
    parts.packets().give(packet);
  }
}

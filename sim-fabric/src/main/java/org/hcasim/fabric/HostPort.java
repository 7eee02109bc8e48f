package org.hcasim.fabric;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** An adapter's port: where packets enter the fabric and leave it. */
final class HostPort extends Node implements Port {
  final String host;
  private final Network network;
  private final int address;
  private int receiveBufferBytes;

  // Both are set before the first packet, by the wiring and by attach.
  @SuppressWarnings("NullAway.Init")
  private Link out;

  @SuppressWarnings("NullAway.Init")
  private Endpoint endpoint;

  HostPort(Network network, int address, String host, String name) {
    super(name);
    this.network = network;
    this.address = address;
    this.host = host;
  }

  void plug(Link link) {
    out = link;
  }

  boolean isPlugged() {
    return out != null;
  }

  Link out() {
    return out;
  }

  Link in() {
    return out == out.cable.forward ? out.cable.backward : out.cable.forward;
  }

  int receiveBufferBytes() {
    return receiveBufferBytes;
  }

  @Override
  public int address() {
    return address;
  }

  @Override
  public Layer layer() {
    return network.layer;
  }

  @Override
  public int mtuBytes() {
    return network.mtuBytes;
  }

  @Override
  public double bitsPerSecond() {
    return out.cable.bitsPerSecond;
  }

  @Override
  public void attach(Endpoint endpoint, int receiveBufferBytes) {
    checkState(this.endpoint == null, "%s already has an adapter", name);
    this.endpoint = endpoint;
    this.receiveBufferBytes = receiveBufferBytes;
  }

  @Override
  public int lanes() {
    return network.spec.lanes();
  }

  @Override
  public int laneOf(int serviceLevel) {
    return network.laneOf(serviceLevel);
  }

  @Override
  public void send(Packet packet) {
    if (!enterAndStart(packet)) {
      out.lane(packet.lane).enqueue(packet);
      out.serve();
    }
  }

  @Override
  public void sendAhead(Packet packet) {
    if (!enterAndStart(packet)) {
      out.lane(packet.lane).enqueueAhead(packet);
      out.serve();
    }
  }

  @Override
  public void release(Packet packet) {
    long nowPs = network.scheduler.nowPs();
    packet.cameOver().lane(packet.lane).release(packet, nowPs, nowPs);
  }

  @Override
  public @Nullable RateLimiter newRateLimiter() {
    return network.marker == null
        ? null
        : new Dcqcn(network, requireNonNull(network.spec.dcqcn()), bitsPerSecond());
  }

  @Override
  public long congestionNoticeIntervalPs() {
    DcqcnSpec dcqcn = network.spec.dcqcn();
    return dcqcn == null ? 0 : dcqcn.noticeIntervalPs();
  }

  void depart(Packet packet, long nowPs) {
    endpoint.departing(packet, out.transmit(packet, nowPs));
  }

  @Override
  void arrive(Packet packet) {
    long nowPs = network.scheduler.nowPs();
    Lane buffer = packet.cameOver().lane(packet.lane);
    if (packet.destination != address) {
      buffer.passedThrough(packet, nowPs);
      network.drops.noRoute.arrive(packet);
    } else if (buffer.admit(packet, nowPs)) {
      network.countDelivery(packet, nowPs);
      packet.nextNode = null;
      endpoint.receive(packet);
    } else {
      network.drops.overflow.arrive(packet);
    }
  }

  /** Takes the packet into the fabric, and starts it if nothing stands in its way. */
  private boolean enterAndStart(Packet packet) {
    long nowPs = network.scheduler.nowPs();
    network.sentPackets++;
    packet.link = null;
    packet.lane = network.laneOf(packet.serviceLevel);
    packet.frameBytes = network.framing.frameBytes(packet.extensionBytes, packet.payloadBytes);
    packet.pathHash = network.pathHash(address, packet.destination, packet.flowLabel);
    packet.queuedPs = nowPs;
    if (!out.isClearFor(packet, nowPs)) {
      return false;
    }
    depart(packet, nowPs);
    return true;
  }
}

package org.hcasim.fabric.node;

import static com.google.common.base.Preconditions.checkState;

import org.hcasim.core.RandomStreams;
import org.hcasim.core.Scheduler;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.congestion.RateLimiter;
import org.hcasim.fabric.link.CreditFlowControl;
import org.hcasim.fabric.link.DropCause;
import org.hcasim.fabric.link.EgressQueue;
import org.hcasim.fabric.link.Framing;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.Node;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.routing.PathHash;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.fabric.topology.Vertex.PortVertex;
import org.jspecify.annotations.Nullable;

/** An adapter's port: where packets enter the fabric and leave it. */
public final class HostPort extends Node implements Port {
  private final FabricConfig config;
  private final PathHash pathHash;
  private final FabricTimeline timeline;
  private final int address;
  private int receiveBufferBytes;
  private long deliveredData;
  private long deliveredAcks;
  private long deliveredCnps;

  @SuppressWarnings("NullAway.Init") // Set once the links exist.
  private Link out;

  @SuppressWarnings("NullAway.Init") // Set by attach, before the first packet.
  private PortListener listener;

  public HostPort(
      PortVertex vertex,
      Scheduler scheduler,
      FabricConfig config,
      PathHash pathHash,
      RandomStreams random) {
    super(vertex, scheduler, random);
    this.config = config;
    this.pathHash = pathHash;
    timeline = FabricTimeline.of(scheduler);
    address = vertex.id();
  }

  public void plug(Link link) {
    out = link;
  }

  /** The link on which it sends. */
  public Link out() {
    return out;
  }

  /** The packets of this kind that it has passed to its adapter. */
  public long delivered(Packet.Kind kind) {
    return switch (kind) {
      case DATA -> deliveredData;
      case ACK -> deliveredAcks;
      case CNP -> deliveredCnps;
    };
  }

  @Override
  public int address() {
    return address;
  }

  @Override
  public Scheduler scheduler() {
    return scheduler;
  }

  @Override
  public Layer layer() {
    return config.layer();
  }

  @Override
  public Framing framing() {
    return config.link().framing();
  }

  @Override
  public int mtuBytes() {
    return config.mtuBytes();
  }

  @Override
  public double bitsPerSecond() {
    return out.cable().bitsPerSecond();
  }

  @Override
  public void attach(PortListener listener, int receiveBufferBytes) {
    checkState(this.listener == null, "%s already has an adapter", vertex().name());
    this.listener = listener;
    this.receiveBufferBytes = receiveBufferBytes;
  }

  @Override
  public int lanes() {
    return config.lanes();
  }

  @Override
  public int laneOf(int serviceLevel) {
    return config.laneOfServiceLevel().get(serviceLevel);
  }

  @Override
  public void send(Packet packet) {
    if (!enterAndStart(packet)) {
      out.queueFor(packet).enqueue(packet);
      out.serve();
    }
  }

  @Override
  public void sendAhead(Packet packet) {
    if (!enterAndStart(packet)) {
      out.queueFor(packet).enqueueAhead(packet);
      out.serve();
    }
  }

  @Override
  public void release(Packet packet) {
    releaseAt(packet, scheduler.nowPs());
  }

  /** With credits, the sender cannot use the room before the credits reach it. */
  @Override
  public boolean releaseAhead(Packet packet, long timePs) {
    boolean hasCredits = config.link().flowControl() instanceof CreditFlowControl;
    if (hasCredits) {
      releaseAt(packet, timePs);
    }
    return hasCredits;
  }

  private void releaseAt(Packet packet, long timePs) {
    packet.ingressBuffer().release(packet, timePs);
    packet.returnCredits(scheduler, timePs);
  }

  @Override
  public @Nullable RateLimiter newRateLimiter() {
    return config.congestionControl().newRateLimiter(scheduler, bitsPerSecond());
  }

  @Override
  public long cnpIntervalPs() {
    return config.congestionControl().cnpIntervalPs();
  }

  @Override
  protected long defaultBufferBytes(long switchBytes) {
    return Math.max(receiveBufferBytes, framing().leastBufferBytes(mtuBytes()));
  }

  @Override
  protected void sendHeadOf(EgressQueue queue, long nowPs) {
    depart(queue.dequeue(nowPs), nowPs);
  }

  @Override
  protected void arrive(Packet packet) {
    long nowPs = scheduler.nowPs();
    if (packet.destination != address) {
      packet.returnCredits(scheduler, nowPs);
      drop(packet, DropCause.NO_ROUTE);
    } else if (packet.ingressBuffer().admit(packet, nowPs)) {
      countDelivery(packet, nowPs);
      packet.leaveFabric();
      listener.receive(packet);
    } else {
      drop(packet, DropCause.FULL_BUFFER);
    }
  }

  private void countDelivery(Packet packet, long nowPs) {
    if (packet.kind == Packet.Kind.DATA) {
      deliveredData++;
      timeline.delivered(nowPs, packet.payloadBytes, packet.wirePs());
    } else if (packet.kind == Packet.Kind.ACK) {
      deliveredAcks++;
    } else {
      deliveredCnps++;
    }
  }

  /** Takes the packet into the fabric, and starts it if the link is clear. */
  private boolean enterAndStart(Packet packet) {
    long nowPs = scheduler.nowPs();
    int hash = pathHash.of(address, packet.destination, packet.flowLabel);
    packet.enterFabric(laneOf(packet.serviceLevel), framing(), hash, nowPs);
    if (!out.isClearFor(packet, nowPs)) {
      return false;
    }
    depart(packet, nowPs);
    return true;
  }

  private void depart(Packet packet, long nowPs) {
    listener.departing(packet, out.reserveWire(packet, nowPs));
    out.handOver(packet);
  }
}

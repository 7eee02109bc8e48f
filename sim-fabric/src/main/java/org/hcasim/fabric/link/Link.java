package org.hcasim.fabric.link;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.hcasim.core.Event;
import org.hcasim.core.Time;
import org.hcasim.core.TraceSink;
import org.hcasim.core.param.Names;
import org.hcasim.fabric.spec.FabricSpec.Forwarding;
import org.hcasim.fabric.topology.Cable;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of one direction of a cable: a queue for each lane, and the wire. The receiving
 * end is an {@link Ingress}. Lanes with waiting packets take turns, a packet each.
 *
 * <p>A packet that finds the link idle costs one event, its own arrival, and touches no queue
 * unless credits are counted. While packets wait, the link is a second event, due when the wire is
 * free.
 *
 * <p>A switch port also has a transmit FIFO of one full frame. A packet in it counts against no
 * buffer and cannot be paused, so its departure is known when it enters and a short wait needs no
 * event. A port stops using the FIFO once it has seen a second lane, so that no lane waits behind
 * more than one packet of another.
 */
public final class Link extends Event {
  private static final int FRACTION_BITS = 24;

  /** One for its packets, and one for the flow control of each of up to 16 lanes. */
  private static final int RANKS = 17;

  final LinkConfig config;
  private final Cable cable;
  private final Node from;
  private final Node to;
  private final Ingress ingress;
  private final int toPartition;

  /** Orders its packets among the events of equal time at the far end. */
  private final int packetRank;

  /** The cable's delay and that of the switch at its end. */
  private final long flightPs;

  private final boolean cutThrough;
  private final boolean credited;
  private final short gapBytes;

  /** With {@link #FRACTION_BITS} binary places, so that a packet's time is rounded once, last. */
  private long psPerByte;

  /** How far ahead of the wire the transmit FIFO takes packets. */
  private long fifoPs;

  private boolean down;
  private boolean lossyOrObserved;
  private @Nullable LinkTap tap;

  // Bit masks by lane.
  int waitingLanes;
  private int pausedLanes;
  private short offeredLanes;

  private byte lastServedLane;
  private long packets;
  private long wireBytes;
  private long reservedPs;
  private long freePs;

  /** A lane gets its queue when first used. The list seldom has a second entry. */
  private @Nullable EgressQueue firstQueue;

  /** The number tells it from every other link of the fabric. */
  public Link(int number, LinkConfig config, Cable cable, Node from, Node to) {
    this.config = config;
    this.cable = cable;
    this.from = from;
    this.to = to;
    toPartition = to.scheduler.index();
    packetRank = Math.multiplyExact(number, RANKS);
    flightPs = cable.delayPs() + (to.isSwitch() ? config.switchDelayPs() : 0);
    cutThrough = to.isSwitch() && config.forwarding() == Forwarding.CUT_THROUGH;
    credited = config.flowControl() instanceof CreditFlowControl;
    gapBytes = (short) config.framing().gapBytes();
    lossyOrObserved = cable.loss() > 0;
    ingress = new Ingress(this, gapBytes);
    setRate(cable.bitsPerSecond());
  }

  /** Whether the packet may go to the wire or the transmit FIFO at once, without queueing. */
  public boolean isClearFor(Packet packet, long nowPs) {
    int laneBit = 1 << packet.lane;
    if (offeredLanes != laneBit) {
      offeredLanes = (short) (offeredLanes | laneBit);
      fifoPs = offeredLanes == laneBit ? fifoPs : 0;
    }
    return freePs - nowPs <= fifoPs
        && (waitingLanes | pausedLanes) == 0
        && (!credited || queueFor(packet).mayStart(packet, nowPs));
  }

  /** When a packet that is still arriving may start here, so as not to run out of bits to send. */
  public long earliestStartPs(Packet packet, long nowPs) {
    return packet.tailPs > nowPs ? packet.tailPs - durationPs(packet) : nowPs;
  }

  /** Sends the packet. It then belongs to the far node, and must not be touched. */
  public void transmit(Packet packet, long nowPs) {
    reserveWire(packet, nowPs);
    handOver(packet);
  }

  /** The first half of {@link #transmit}. Returns when the packet's last bit leaves. */
  public long reserveWire(Packet packet, long nowPs) {
    long durationPs = durationPs(packet);
    long startPs = Math.max(nowPs, freePs);
    long lastBitPs = startPs + durationPs;
    freePs = lastBitPs;
    reservedPs += durationPs;
    packets++;
    wireBytes += packet.frameBytes + gapBytes;
    if (down || lossyOrObserved || packet.payloadBytes > config.mtuBytes()) {
      trace(packet, startPs, lastBitPs);
      packet.lostBy = causeOfLoss(packet);
      if (tap != null) {
        tap.packetSent(packet, startPs, packet.lostBy != null);
      }
    }
    if (credited) {
      packet.returnCredits(from.scheduler, lastBitPs);
      // Real credits are absolute counts, so those of a lost packet come back by themselves.
      if (packet.lostBy == null) {
        queueFor(packet).takeCredits(packet);
      }
    }
    packet.ingress = ingress;
    packet.nextNode = to;
    packet.tailPs = lastBitPs + flightPs;
    return lastBitPs;
  }

  /** The second half of {@link #transmit}. */
  public void handOver(Packet packet) {
    long arrivalPs = cutThrough ? packet.tailPs - durationPs(packet) : packet.tailPs;
    from.scheduler.send(toPartition, packet, arrivalPs, packetRank);
  }

  /** Starts a waiting packet if one may go, and arranges to look again when the wire is free. */
  public void serve() {
    if (isPending()) {
      return;
    }
    long nowPs = from.scheduler.nowPs();
    if (nowPs >= freePs) {
      EgressQueue queue = nextReadyQueue(nowPs);
      if (queue == null) {
        return;
      }
      do {
        from.sendHeadOf(queue, nowPs);
      } while (freePs - nowPs <= fifoPs && queue.head != null && queue.mayStart(queue.head, nowPs));
    }
    if (unpausedLanes() != 0 && !isPending()) {
      from.scheduler.schedule(this, freePs);
    }
  }

  @Override
  protected void fire() {
    serve();
  }

  public EgressQueue queueFor(Packet packet) {
    return queue(packet.lane);
  }

  public EgressQueue queue(int lane) {
    for (EgressQueue queue = firstQueue; queue != null; queue = queue.nextOfLink) {
      if (queue.lane() == lane) {
        return queue;
      }
    }
    EgressQueue queue = config.flowControl().newQueue(this, lane);
    queue.nextOfLink = firstQueue;
    firstQueue = queue;
    return queue;
  }

  /** The queues of the lanes that have been used, by lane. */
  public Stream<EgressQueue> queues() {
    return Stream.iterate(firstQueue, queue -> queue != null, queue -> queue.nextOfLink)
        .sorted(Comparator.comparingInt(EgressQueue::lane));
  }

  /** Changes the data rate, at both ends. */
  public void setRate(double bitsPerSecond) {
    double usableBitsPerSecond = bitsPerSecond * (1 - config.overhead());
    psPerByte = Time.round(Time.psPerByte(usableBitsPerSecond) * (1L << FRACTION_BITS));
    ingress.psPerByte = psPerByte;
    boolean hasFifo = from.isSwitch() && Integer.bitCount(offeredLanes) <= 1;
    fifoPs = hasFifo ? (config.largestFrameBytes() * psPerByte) >>> FRACTION_BITS : 0;
  }

  /** A link that is down ignores flow control and drops what it sends. Call {@link #serve} next. */
  public void setDown(boolean isDown) {
    down = isDown;
    if (down) {
      queues().forEach(queue -> queue.endCreditStall(from.scheduler.nowPs()));
    }
  }

  /** From now on, records every packet, pause and credit stall. */
  public void trace(TraceSink sink) {
    from.trace = sink;
    lossyOrObserved = true;
  }

  /** Shows the tap every packet, and the PFC frames that go the same way to pause the reverse. */
  public void tap(LinkTap newTap, Link reverse) {
    tap = newTap;
    reverse.ingress.pauseTap = newTap;
    lossyOrObserved = true;
  }

  /** Its place among the links of the fabric, where each cable has two in turn. */
  public int number() {
    return packetRank / RANKS;
  }

  /** Of all links of the fabric, that from a cable's end a and then that from its end b. */
  public static List<Link> ofCable(List<Link> links, Cable cable) {
    return links.subList(2 * cable.id(), 2 * cable.id() + 2);
  }

  public String name() {
    return cable.nameFrom(from.vertex());
  }

  public Cable cable() {
    return cable;
  }

  public Node from() {
    return from;
  }

  public Node to() {
    return to;
  }

  public boolean isDown() {
    return down;
  }

  public boolean hasWaitingPackets() {
    return waitingLanes != 0;
  }

  public boolean countsCredits() {
    return credited;
  }

  public long packets() {
    return packets;
  }

  public long wireBytes() {
    return wireBytes;
  }

  /** As {@link #wireBytes}, without those that have not left yet. */
  public long sentWireBytes(long nowPs) {
    return wireBytes
        - Math.round(Math.scalb((double) Math.max(0, freePs - nowPs), FRACTION_BITS) / psPerByte);
  }

  /**
   * With {@link EgressQueue#nextOfLink}, gives {@link #queues} in any order and allocates nothing.
   */
  public @Nullable EgressQueue firstQueue() {
    return firstQueue;
  }

  /** The delay of a packet to the far end, and of a credit or pause frame back. */
  public long roundTripPs() {
    return flightPs + cable.delayPs();
  }

  /** How long its wire needs for all that it has been given, if flow control lets it send. */
  public long backlogPs() {
    long bytes = 0;
    for (EgressQueue queue = firstQueue; queue != null; queue = queue.nextOfLink) {
      bytes += queue.bytes();
    }
    double queuedPs = (double) bytes * psPerByte / (1L << FRACTION_BITS);
    return Math.max(0, freePs - from.scheduler.nowPs()) + (long) queuedPs;
  }

  public long busyPs(long nowPs) {
    return reservedPs - Math.max(0, freePs - nowPs);
  }

  /** The longest time for which flow control has blocked any one lane. */
  public long blockedPs(long nowPs) {
    long longestPs = 0;
    for (EgressQueue queue = firstQueue; queue != null; queue = queue.nextOfLink) {
      longestPs = Math.max(longestPs, queue.blockedPs(nowPs));
    }
    return longestPs;
  }

  /** The PFC frames that have paused it. For diagnosis only, while no event is running. */
  public long pauses() {
    return ingress.pauses();
  }

  /** Orders a lane's credits and pause frames among the events of equal time at this end. */
  int flowControlRank(int lane) {
    return packetRank + 1 + lane;
  }

  Ingress ingress() {
    return ingress;
  }

  boolean hasPacketOnItsWay(long nowPs) {
    return nowPs <= freePs + flightPs;
  }

  void pauseFrameArrives(int lane, boolean pause) {
    long nowPs = from.scheduler.nowPs();
    if (pause) {
      pausedLanes |= 1 << lane;
      queue(lane).block(nowPs);
    } else {
      pausedLanes &= ~(1 << lane);
      queue(lane).unblock(nowPs);
      serve();
    }
  }

  static long durationPs(int wireBytes, long psPerByte) {
    return (wireBytes * psPerByte + (1L << (FRACTION_BITS - 1))) >>> FRACTION_BITS;
  }

  private long durationPs(Packet packet) {
    return durationPs(packet.frameBytes + gapBytes, psPerByte);
  }

  private int unpausedLanes() {
    return down ? waitingLanes : waitingLanes & ~pausedLanes;
  }

  private @Nullable EgressQueue nextReadyQueue(long nowPs) {
    int candidates = unpausedLanes();
    while (candidates != 0) {
      int later = candidates & (-2 << lastServedLane);
      int lane = Integer.numberOfTrailingZeros(later != 0 ? later : candidates);
      EgressQueue queue = queue(lane);
      if (down || queue.mayStartHead(nowPs)) {
        lastServedLane = (byte) lane;
        return queue;
      }
      candidates &= ~(1 << lane);
    }
    return null;
  }

  private void trace(Packet packet, long startPs, long lastBitPs) {
    if (from.trace != null) {
      from.traceSpan("link to " + to.vertex().name(), Names.of(packet.kind), startPs, lastBitPs);
    }
  }

  private @Nullable DropCause causeOfLoss(Packet packet) {
    if (down) {
      return DropCause.LINK_DOWN;
    }
    if (packet.payloadBytes > config.mtuBytes()) {
      return DropCause.OVERSIZE;
    }
    boolean lost = cable.loss() > 0 && from.loses(cable.loss());
    return lost ? DropCause.RANDOM_LOSS : null;
  }
}

package org.hcasim.fabric.link;

import static java.util.Objects.requireNonNull;

import java.util.stream.Stream;
import org.hcasim.core.Time;
import org.jspecify.annotations.Nullable;

/** The packets that wait for one lane of a link, and the time for which flow control blocked it. */
public class EgressQueue {
  private final Link link;
  private final int lane;
  @Nullable EgressQueue nextOfLink;

  @Nullable Packet head;
  private @Nullable Packet tail;
  private @Nullable Packet lastAhead;
  private long bytes;

  /** The peak since a recorder last read it, and the peak before that. */
  private long recentPeakBytes;

  private long earlierPeakBytes;
  private long marks;
  private boolean contended;
  private int lastSource = -1;

  /** The sum of the waits of the packets that have left, each times its bytes. */
  private double waitedBytePs;

  private long blockedSincePs = Time.NEVER;
  private long earlierBlockedPs;

  EgressQueue(Link link, int lane) {
    this.link = link;
    this.lane = lane;
  }

  public final void enqueue(Packet packet) {
    if (packet.source != lastSource && packet.kind == Packet.Kind.DATA) {
      contended |= lastSource >= 0;
      lastSource = packet.source;
    }
    insertAfter(tail, packet);
  }

  /** Queues the packet behind only those that were also queued by this method. */
  public final void enqueueAhead(Packet packet) {
    insertAfter(lastAhead, packet);
    lastAhead = packet;
  }

  /** The first packet of a queue that is not empty. */
  public final Packet head() {
    return requireNonNull(head);
  }

  public final Packet dequeue(long nowPs) {
    Packet packet = head();
    head = packet.nextInQueue;
    if (head == null) {
      tail = null;
      link.waitingLanes &= ~(1 << lane);
    }
    if (packet == lastAhead) {
      lastAhead = null;
    }
    bytes -= packet.frameBytes;
    waitedBytePs += (double) (nowPs - packet.queuedPs) * packet.frameBytes;
    return packet;
  }

  /** Sets the ECN mark on a packet that has just left this queue. */
  public final void mark(Packet packet) {
    packet.congestionMarked = true;
    marks++;
  }

  public final Link link() {
    return link;
  }

  public final @Nullable EgressQueue nextOfLink() {
    return nextOfLink;
  }

  public final int lane() {
    return lane;
  }

  /** This lane's buffer at the receiving node. For diagnosis only, while no event is running. */
  public final IngressBuffer farBuffer() {
    return link.ingress().buffer(lane);
  }

  public final Stream<Packet> packets() {
    return Stream.iterate(head, packet -> packet != null, packet -> packet.nextInQueue);
  }

  public final long bytes() {
    return bytes;
  }

  public final long peakBytes() {
    return Math.max(earlierPeakBytes, recentPeakBytes);
  }

  /** The most that has waited since {@link #restartRecentPeak}. */
  public final long recentPeakBytes() {
    return recentPeakBytes;
  }

  public final void restartRecentPeak() {
    earlierPeakBytes = peakBytes();
    recentPeakBytes = bytes;
  }

  /** The mean depth from time 0 until now. */
  public final double meanBytes(long nowPs) {
    double bytePs = waitedBytePs;
    for (Packet packet = head; packet != null; packet = packet.nextInQueue) {
      bytePs += (double) (nowPs - packet.queuedPs) * packet.frameBytes;
    }
    return bytePs / Math.max(1, nowPs);
  }

  public final long marks() {
    return marks;
  }

  /** Whether data from more than one source has waited in it. */
  public final boolean wasContended() {
    return contended;
  }

  /** Whether it is paused, or waits for credits. */
  public final boolean isBlocked() {
    return blockedSincePs != Time.NEVER;
  }

  public final long blockedSincePs() {
    return blockedSincePs;
  }

  public final long blockedPs(long nowPs) {
    return earlierBlockedPs + (isBlocked() ? nowPs - blockedSincePs : 0);
  }

  /** Whether it can never send again while this many bytes stay in {@link #farBuffer}. */
  public boolean isStoppedBy(long stuckBytes) {
    return farBuffer().keepsSenderPaused(stuckBytes);
  }

  /** If the link is traced and this lane is blocked, records the block from its start until now. */
  public final void traceBlock(long nowPs) {
    if (link.from().trace != null && isBlocked()) {
      String track = "lane " + lane + " to " + link.to().vertex().name();
      String reason = link.countsCredits() ? "no credits" : "paused";
      link.from().traceSpan(track, reason, blockedSincePs, nowPs);
    }
  }

  /** Whether there are credits for the packet. The link checks for pauses itself. */
  boolean mayStart(Packet packet, long nowPs) {
    return true;
  }

  /** As {@link #mayStart} for the head. After a refusal, the link is served when credits come. */
  boolean mayStartHead(long nowPs) {
    return true;
  }

  void takeCredits(Packet packet) {}

  void endCreditStall(long nowPs) {}

  final void block(long nowPs) {
    blockedSincePs = nowPs;
  }

  final void unblock(long nowPs) {
    traceBlock(nowPs);
    earlierBlockedPs += nowPs - blockedSincePs;
    blockedSincePs = Time.NEVER;
  }

  private void insertAfter(@Nullable Packet previous, Packet packet) {
    if (previous == null) {
      packet.nextInQueue = head;
      head = packet;
      link.waitingLanes |= 1 << lane;
    } else {
      packet.nextInQueue = previous.nextInQueue;
      previous.nextInQueue = packet;
    }
    if (previous == tail) {
      tail = packet;
    }
    bytes += packet.frameBytes;
    recentPeakBytes = Math.max(recentPeakBytes, bytes);
  }
}

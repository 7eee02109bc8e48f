package org.hcasim.fabric.link;

import org.jspecify.annotations.Nullable;

/**
 * The buffer of one lane at the receiving end of a link. A packet that waits in a switch stands in
 * the {@link EgressQueue} of its next link, and counts against this buffer of its previous one.
 */
public class IngressBuffer {
  final int lane;
  private final long capacityBytes;
  @Nullable IngressBuffer nextOfLink;

  private long heldBytes;
  private long heldPs;
  private long overflows;

  // A majority vote among egress links, in which each packet votes with the time that it waited.
  private @Nullable Link mostAwaitedLink;
  private long leadPs;

  IngressBuffer(int lane, long capacityBytes) {
    this.lane = lane;
    this.capacityBytes = capacityBytes;
  }

  /** Takes the packet in, if it fits. */
  public boolean admit(Packet packet, long nowPs) {
    if (heldBytes + packet.frameBytes > capacityBytes) {
      overflows++;
      return false;
    }
    heldBytes += packet.frameBytes;
    packet.queuedPs = nowPs;
    return true;
  }

  /** An admitted packet starts to leave. */
  public void release(Packet packet, long nowPs) {
    heldBytes -= packet.frameBytes;
    heldPs += nowPs - packet.queuedPs;
  }

  /** An admitted packet has waited until now for this link of the switch. */
  public final void blame(Link egress, Packet packet, long nowPs) {
    long waitPs = nowPs - packet.queuedPs;
    if (egress == mostAwaitedLink) {
      leadPs += waitPs;
    } else if (waitPs > leadPs) {
      mostAwaitedLink = egress;
      leadPs = waitPs - leadPs;
    } else {
      leadPs -= waitPs;
    }
  }

  /** The egress link for which its packets waited longest, or null if none has waited. */
  public final @Nullable Link mostAwaitedLink() {
    return mostAwaitedLink;
  }

  public final long heldBytes() {
    return heldBytes;
  }

  /** The sum of the times that packets spent in it. */
  public final long heldPs() {
    return heldPs;
  }

  public final long overflows() {
    return overflows;
  }

  /** The PFC frames that it sent to pause its sender. */
  long pauses() {
    return 0;
  }

  /** Whether its sender stays paused for as long as it holds this many bytes. */
  boolean keepsSenderPaused(long stuckBytes) {
    return false;
  }
}

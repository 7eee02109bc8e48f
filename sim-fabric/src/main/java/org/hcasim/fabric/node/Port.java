package org.hcasim.fabric.node;

import org.hcasim.core.Scheduler;
import org.hcasim.fabric.congestion.RateLimiter;
import org.hcasim.fabric.link.Framing;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.spec.Layer;
import org.jspecify.annotations.Nullable;

/** Where an adapter meets the fabric. */
public interface Port {
  /** This port's number in the fabric, from 0. */
  int address();

  /** The partition of this port, which is also that of its host. */
  Scheduler scheduler();

  Layer layer();

  Framing framing();

  /** The largest payload that the fabric carries; a larger packet is dropped. */
  int mtuBytes();

  /** The data rate of the cable when it is healthy. */
  double bitsPerSecond();

  /** Joins the adapter, which has this much ingress buffer for each lane, before the run starts. */
  void attach(PortListener listener, int receiveBufferBytes);

  int lanes();

  int laneOf(int serviceLevel);

  /** Queues a packet on its lane. The adapter must limit how many packets it queues. */
  void send(Packet packet);

  /** Queues a packet ahead of those that {@link #send} queued on its lane, as for ACKs. */
  void sendAhead(Packet packet);

  /** Frees the ingress buffer of a received packet, whose public fields must be as they came. */
  void release(Packet packet);

  /**
   * Does now what {@link #release} would do at a later time, which saves the caller an event.
   * Returns false, and does nothing, if the buffer must see its packets come and go in order of
   * time.
   */
  default boolean releaseAhead(Packet packet, long timePs) {
    return false;
  }

  /** Congestion control for one new flow from this port, or null if the fabric has none. */
  @Nullable RateLimiter newRateLimiter();

  /** The least time between two CNPs that a receiver sends for one flow. */
  long cnpIntervalPs();
}

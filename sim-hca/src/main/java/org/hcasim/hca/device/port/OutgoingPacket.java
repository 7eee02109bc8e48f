package org.hcasim.hca.device.port;

import org.hcasim.core.Scheduler;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.jspecify.annotations.Nullable;

/**
 * A packet as its sender sees it: with the sender's notes, which are cleared when it leaves the
 * port. The receiver sees only an {@link RdmaPacket}.
 */
public final class OutgoingPacket extends RdmaPacket {

  /** Null for a CNP. */
  @Nullable PacketSource packetSource;

  /** Whose buffer it holds; null for a packet that is sent ahead of the others. */
  @Nullable Transmitter transmitter;

  /** For its source to tell whether it was started before a retry or an error. */
  public int epoch;

  public boolean holdsTransmitBuffer() {
    return transmitter != null;
  }

  /** Its first bit leaves the port now. */
  void depart(long lastBitPs) {
    if (packetSource != null) {
      packetSource.departing(this, lastBitPs);
      packetSource = null;
    }
    releaseBuffer();
  }

  /** It has its payload, and has come to the end of the transmit pipeline. */
  @Override
  @SuppressWarnings("NullAway") // Only Transmitter.start schedules it, and sets both.
  protected void dueAtEndpoint() {
    if (packetSource.isCancelled(this)) {
      releaseBuffer();
      packetSource.port.recycle(this);
    } else {
      transmitter.port.send(this);
    }
  }

  @Override
  public void dropped(Scheduler where) {
    PacketPool.of(where).give(this);
  }

  private void releaseBuffer() {
    Transmitter holder = transmitter;
    if (holder != null) {
      transmitter = null;
      holder.release(this);
    }
  }
}

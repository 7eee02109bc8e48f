package org.hcasim.hca.device.port;

import java.util.ArrayDeque;
import java.util.function.LongConsumer;
import org.hcasim.core.Scheduler;
import org.hcasim.hca.device.wire.RdmaPacket;

/**
 * The way of the packets that a port sends to itself. They turn round inside the adapter, so they
 * take no time on a wire and the fabric never sees them. They wait for room in a receive buffer of
 * their own, so the pipeline and the bus limit their rate.
 */
final class Loopback {

  private final Scheduler scheduler;
  private final AdapterPort port;
  private final int bufferBytes;
  private final ArrayDeque<OutgoingPacket> waiting = new ArrayDeque<>();
  private final ArrayDeque<OutgoingPacket> ahead = new ArrayDeque<>();
  private final LongConsumer onDue = this::deliver;
  private long heldBytes;
  private boolean due;

  Loopback(Scheduler scheduler, AdapterPort port, int bufferBytes) {
    this.scheduler = scheduler;
    this.port = port;
    this.bufferBytes = bufferBytes;
  }

  void send(OutgoingPacket packet) {
    waiting.add(packet);
    deliverSoon();
  }

  void sendAhead(OutgoingPacket packet) {
    ahead.add(packet);
    deliverSoon();
  }

  void release(RdmaPacket packet) {
    heldBytes -= packet.bufferBytes();
    if (!waiting.isEmpty()) {
      deliverSoon();
    }
  }

  /** An event of its own, because the QP that sends may be the one that receives. */
  private void deliverSoon() {
    if (!due) {
      due = true;
      scheduler.schedule(onDue, 0, scheduler.nowPs());
    }
  }

  private void deliver(long unused) {
    while (!ahead.isEmpty() || (!waiting.isEmpty() && heldBytes < bufferBytes)) {
      OutgoingPacket packet = ahead.isEmpty() ? waiting.remove() : ahead.remove();
      heldBytes += packet.bufferBytes();
      packet.bypassFabric();
      packet.depart(scheduler.nowPs());
      port.receive(packet);
    }
    due = false;
  }
}

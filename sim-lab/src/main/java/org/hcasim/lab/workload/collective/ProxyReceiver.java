package org.hcasim.lab.workload.collective;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.hcasim.lab.workload.exchange.Duplex;
import org.hcasim.lab.workload.exchange.Incoming;
import org.hcasim.lab.workload.exchange.Mesh;
import org.hcasim.lab.workload.exchange.Outgoing;
import org.hcasim.lab.workload.kind.CollectiveKind;
import org.hcasim.lab.workload.meter.OperationMeter;
import org.hcasim.lab.workload.spec.message.Op;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of a connection. It clears each free slot for sending, and hands full ones to
 * the GPU in order.
 */
final class ProxyReceiver {
  /** One clear-to-send in this many is signalled. */
  private static final int SIGNAL_EVERY = 256;

  final List<Duplex> qps;
  private final @Nullable Duplex flush;
  private final long proxyPs;
  private final long messages;
  private final OperationMeter.Recorder recorder;
  private final Runnable onMessage;

  // For each slot: the parts that have come, and whether the GPU may read it.
  private final int[] arrived;
  private final boolean[] ready;

  private long cleared;
  private long consumed;

  /**
   * {@code flush} is the QP that reads a slot back before the GPU may use it; null if none must.
   */
  ProxyReceiver(
      Mesh mesh,
      CollectiveKind kind,
      List<Duplex> qps,
      @Nullable Duplex flush,
      Runnable onMessage) {
    int window = kind.chunking().window();
    this.qps = qps;
    this.flush = flush;
    this.proxyPs = kind.spec().costs().proxyPs();
    this.messages = kind.connectionMessages();
    this.recorder = mesh.meter.operations().recorder(qps.get(0).thread.host);
    this.onMessage = onMessage;
    this.arrived = new int[window];
    this.ready = new boolean[window];
    qps.forEach(qp -> qp.reserveReceives(2L * window));
    qps.get(0).reserveSends(Op.WRITE, Math.min(messages + 1, SIGNAL_EVERY + window), "pattern");
    qps.get(0).batch(1, SIGNAL_EVERY);
    if (flush != null) {
      flush.reserveSends(Op.READ, window, "pattern");
    }
  }

  /** Sends a clear-to-send for each free slot that a message is still to fill. */
  void clear() {
    while (cleared < Math.min(messages, consumed + ready.length)) {
      qps.get(0).post(Outgoing.counter(++cleared, CollectiveKind.CLEAR_TO_SEND_BYTES));
    }
  }

  void take(Incoming incoming) {
    ProxySender.Part part = (ProxySender.Part) requireNonNull(incoming.header());
    int slot = slotOf(part.message());
    if (++arrived[slot] < part.parts()) {
      return;
    }
    arrived[slot] = 0;
    recorder.end(incoming.path(), part.bytes());
    incoming
        .end()
        .thread
        .compute(
            proxyPs,
            null,
            () -> {
              if (flush == null) {
                handOver(slot);
              } else {
                flush.post(new Outgoing(Op.READ, 1).onCompleted(path -> handOver(slot)));
              }
            });
  }

  boolean hasMessage() {
    return ready[slotOf(consumed)];
  }

  void consume() {
    ready[slotOf(consumed++)] = false;
    clear();
  }

  private void handOver(int slot) {
    ready[slot] = true;
    onMessage.run();
  }

  private int slotOf(long message) {
    return (int) (message % ready.length);
  }
}

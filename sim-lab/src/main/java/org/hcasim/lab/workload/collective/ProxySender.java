package org.hcasim.lab.workload.collective;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.List;
import org.hcasim.hca.host.Bytes;
import org.hcasim.lab.workload.exchange.Duplex;
import org.hcasim.lab.workload.exchange.Mesh;
import org.hcasim.lab.workload.exchange.Outgoing;
import org.hcasim.lab.workload.exchange.Reactor;
import org.hcasim.lab.workload.kind.CollectiveKind;
import org.hcasim.lab.workload.meter.CriticalPath;
import org.hcasim.lab.workload.meter.OperationMeter;
import org.hcasim.lab.workload.spec.CollectiveSpec;
import org.hcasim.lab.workload.spec.message.Op;

/**
 * The sending end of a connection. It posts a slot once the GPU has filled it and the receiver has
 * cleared it.
 */
final class ProxySender {
  /** What a write with immediate tells the receiver: it is one of the parts of this message. */
  record Part(long message, int parts, long bytes) {}

  private record Filled(long bytes, long timePs) {}

  private static final int SPLIT_UNIT_BYTES = 128;

  private final List<Duplex> qps;
  private final Reactor proxy;
  private final CollectiveSpec spec;
  private final long wholeUpToBytes;
  private final OperationMeter.Recorder recorder;
  private final Runnable onRoom;
  private final ArrayDeque<Filled> waiting = new ArrayDeque<>(2);

  /** For each slot, the parts that have not completed. */
  private final int[] unfinished;

  private long cleared;
  private long posted;
  private long freed;

  ProxySender(Mesh mesh, CollectiveKind kind, List<Duplex> qps, Runnable onRoom) {
    this.qps = qps;
    this.proxy = qps.get(0).thread;
    this.spec = kind.spec();
    this.wholeUpToBytes =
        spec.assumesAdaptiveRouting(kind.layer()) ? spec.arThresholdBytes() : Long.MAX_VALUE;
    this.recorder = mesh.meter.operations().recorder(proxy.host);
    this.onRoom = onRoom;
    this.unfinished = new int[kind.chunking().window()];
    for (Duplex qp : qps) {
      qp.reserveSends(Op.WRITE_IMM, 2L * unfinished.length, "pattern");
      qp.batch(2, Integer.MAX_VALUE);
    }
    qps.get(0)
        .watchCounter(
            count -> {
              cleared = count;
              advance();
            });
  }

  boolean hasRoom() {
    return posted + waiting.size() - freed < unfinished.length;
  }

  void filled(long bytes) {
    recorder.begin();
    waiting.add(new Filled(bytes, proxy.nowPs()));
    advance();
  }

  private void advance() {
    while (posted < cleared && !waiting.isEmpty()) {
      long message = posted++;
      Filled slot = waiting.remove();
      int parts = spec.splitData() ? qps.size() : 1;
      unfinished[slotOf(message)] = parts;
      proxy.compute(
          spec.costs().proxyPs(),
          null,
          () -> post(new Part(message, parts, slot.bytes), slot.timePs));
    }
  }

  private void post(Part part, long filledPs) {
    long mostBytes =
        Bytes.roundUp(
            LongMath.divide(part.bytes, part.parts, RoundingMode.CEILING), SPLIT_UNIT_BYTES);
    long leftBytes = part.bytes;
    for (int i = 0; i < part.parts; i++) {
      Duplex qp = qps.get((int) ((part.message * part.parts + i) % qps.size()));
      long bytes = Math.min(mostBytes, leftBytes);
      leftBytes -= bytes;
      boolean apart = part.bytes > wholeUpToBytes;
      if (apart) {
        qp.post(new Outgoing(Op.WRITE, bytes));
      }
      qp.post(
          new Outgoing(Op.WRITE_IMM, apart ? 0 : bytes)
              .carrying(part)
              .after(CriticalPath.from(filledPs))
              .onCompleted(path -> completed(part.message)));
    }
  }

  /** Slots are freed in order, whichever QP completes first. */
  private void completed(long message) {
    unfinished[slotOf(message)]--;
    while (freed < posted && unfinished[slotOf(freed)] == 0) {
      freed++;
    }
    onRoom.run();
  }

  private int slotOf(long message) {
    return (int) (message % unfinished.length);
  }
}

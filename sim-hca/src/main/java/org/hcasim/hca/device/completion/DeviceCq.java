package org.hcasim.hca.device.completion;

import java.util.Arrays;
import java.util.function.Consumer;
import org.hcasim.core.Pool;
import org.hcasim.core.Scheduler;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.CompletionWriter;
import org.hcasim.hca.device.memory.DmaWrite;
import org.hcasim.hca.device.observe.AdapterCounters;
import org.hcasim.hca.device.pipeline.RingReads;
import org.hcasim.hca.device.qp.FailureLog;
import org.hcasim.hca.device.spec.AdapterTiming;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.host.bus.Bus;
import org.hcasim.hca.verbs.Status;

/** Writes one CQ's entries to host memory, in order. */
public final class DeviceCq {
  /** What all CQs of an adapter use. */
  public record Parts(
      Scheduler scheduler,
      AdapterTiming timing,
      HostMemory memory,
      Bus bus,
      RingReads ringReads,
      Pool<DmaWrite> writes,
      AdapterCounters counters,
      FailureLog failures) {}

  private final Parts parts;
  private final int cqn;
  private final CompletionWriter writer;
  private final CqInterrupts interrupts;
  private final Consumer<DeviceCq> onOverrun;
  private long lastWrittenPs;
  private boolean overrun;

  /** After an overrun, {@code onOverrun} runs once the CQEs before it are in memory. */
  public DeviceCq(
      Parts parts,
      int cqn,
      CompletionWriter writer,
      Runnable onInterrupt,
      Consumer<DeviceCq> onOverrun) {
    this.parts = parts;
    this.cqn = cqn;
    this.writer = writer;
    this.interrupts =
        new CqInterrupts(parts.scheduler(), parts.bus(), parts.counters(), onInterrupt);
    this.onOverrun = onOverrun;
  }

  public CompletionWriter writer() {
    return writer;
  }

  public CqInterrupts interrupts() {
    return interrupts;
  }

  /** Adds a CQE for work that ends at {@code donePs}, and returns when it is visible. */
  long add(Completion cqe, QpCompletions qp, long donePs, boolean forcesEvent) {
    if (overrun || writer.isFull()) {
      overrun();
      return donePs;
    }
    long nowPs = parts.scheduler().nowPs();
    qp.pipeline.occupyUnit(nowPs, parts.timing().cqePs());
    long readyPs = donePs + parts.timing().cqePs() + parts.timing().cqeLatencyPs();
    cqe.timePs = readyPs;

    int entryBytes = writer.entryBytes();
    DmaWrite write = DmaWrite.take(parts.writes(), parts.memory(), entryBytes);
    Arrays.fill(write.bytes(), 0, entryBytes, (byte) 0);
    qp.watchForReset(write, cqn);
    RingReads reads = parts.ringReads().begin();
    write.address = writer.encode(cqe, write.bytes(), reads);
    readyPs += reads.finish() - nowPs;
    long visiblePs =
        Math.max(parts.bus().writeControl(entryBytes, readyPs), qp.pipeline.dataVisiblePs());
    lastWrittenPs = Math.max(lastWrittenPs, visiblePs);
    parts.scheduler().schedule(write, lastWrittenPs);
    parts.counters().cqeWrites++;
    interrupts.added(cqe.solicited || cqe.status != Status.SUCCESS, forcesEvent, lastWrittenPs);
    return lastWrittenPs;
  }

  /** A full CQ does not hold the adapter back: the CQE is lost, and the CQ and its QPs fail. */
  private void overrun() {
    if (!overrun) {
      overrun = true;
      parts.failures().cqOverran(cqn, writer.unconsumed());
      long timePs = Math.max(lastWrittenPs, parts.scheduler().nowPs());
      parts.scheduler().schedule(unused -> onOverrun.accept(this), 0, timePs);
    }
  }
}

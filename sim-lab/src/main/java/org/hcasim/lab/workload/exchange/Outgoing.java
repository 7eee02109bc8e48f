package org.hcasim.lab.workload.exchange;

import java.util.function.Consumer;
import org.hcasim.lab.workload.meter.CriticalPath;
import org.hcasim.lab.workload.spec.message.Op;
import org.jspecify.annotations.Nullable;

/** One work request that an exchange asks a {@link Duplex} to post. */
public final class Outgoing {
  final Op op;
  final long bytes;
  @Nullable Record header;
  @Nullable CriticalPath path;
  @Nullable Runnable onPosted;
  @Nullable Consumer<CriticalPath> onCompleted;
  boolean setsCounter;
  long counter;
  long queuedPs;
  boolean signalled;

  /** An atomic moves 8 bytes, whatever {@code bytes} is. */
  public Outgoing(Op op, long bytes) {
    this.op = op;
    this.bytes = op.isAtomic() ? Op.ATOMIC_BYTES : bytes;
  }

  /**
   * A plain write whose first word is {@code value}, which the peer polls in its memory; see {@link
   * Duplex#watchCounter}. Values must rise, and start above 0.
   */
  public static Outgoing counter(long value, long bytes) {
    Outgoing write = new Outgoing(Op.WRITE, Math.max(Long.BYTES, bytes));
    write.setsCounter = true;
    write.counter = value;
    return write;
  }

  /**
   * What a {@code send} or {@code write_imm} tells its receiver. It travels in the last packet and
   * takes no room there. Nothing that it refers to may change afterwards.
   */
  public Outgoing carrying(Record contents) {
    header = contents;
    return this;
  }

  /** What led up to it. By default its path begins when it is handed to the {@link Duplex}. */
  public Outgoing after(CriticalPath before) {
    path = before;
    return this;
  }

  /** Runs when the call that posts it has returned. */
  public Outgoing onPosted(Runnable action) {
    onPosted = action;
    return this;
  }

  /** Makes it signalled. The action runs when its completion has been polled, if it succeeded. */
  public Outgoing onCompleted(Consumer<CriticalPath> action) {
    onCompleted = action;
    return this;
  }
}

package org.hcasim.hca.device.receive;

import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.hcasim.core.Timer;
import org.hcasim.hca.device.completion.DeviceCq;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.ReceiveQueueReader;
import org.hcasim.hca.device.pipeline.RingReads;
import org.hcasim.hca.verbs.AsyncEvent;
import org.jspecify.annotations.Nullable;

/**
 * Reads one receive ring, a QP's own or an SRQ. It reads WQEs ahead as they are used, so a message
 * waits for the bus only when the ring had been empty. A posted receive never changes, so it is
 * decoded when its read is issued and needs no event.
 *
 * <p>Where the adapter must follow a link to the next WQE, read-ahead pauses until that link has
 * come back, so that the reads take the bus one at a time.
 */
public final class ReceivePrefetcher {
  private static final int RECORD_BYTES = 4;

  private final ReceiveQueueReader reader;
  final int srqn;
  final @Nullable DeviceCq xrcCq;

  private final ReceiveParts parts;
  private final Consumer<AsyncEvent> events;
  private final ArrayDeque<FetchedReceive> fetched = new ArrayDeque<>(1);
  private int limit;
  private int domain;
  private int xrcDomain;

  /** WQEs that the paused read-ahead has still to read. */
  private int leftOfBatch;

  private @Nullable Timer pause;

  public ReceivePrefetcher(
      ReceiveParts parts,
      ReceiveQueueReader reader,
      int srqn,
      @Nullable DeviceCq xrcCq,
      Consumer<AsyncEvent> events) {
    this.parts = parts;
    this.reader = reader;
    this.srqn = srqn;
    this.xrcCq = xrcCq;
    this.events = events;
  }

  public ReceiveQueueReader reader() {
    return reader;
  }

  boolean isShared() {
    return srqn != Completion.NO_SRQ;
  }

  boolean isEmpty() {
    return fetched.isEmpty() && reader.available() == 0;
  }

  public void setDomains(int newDomain, int newXrcDomain) {
    domain = newDomain;
    xrcDomain = newXrcDomain;
  }

  /** An SRQ's protection domain. A QP's own queue is in that of its QP. */
  public int domain() {
    return domain;
  }

  public int xrcDomain() {
    return xrcDomain;
  }

  public int limit() {
    return limit;
  }

  public void discardFetched() {
    fetched.forEach(parts.receives()::give);
    fetched.clear();
    endBatch();
  }

  public void armLimit(int newLimit) {
    limit = newLimit;
  }

  /** The next receive, or null if none is posted. */
  @Nullable FetchedReceive take() {
    FetchedReceive receive = takeToFlush();
    prefetch();
    if (limit > 0 && receive != null && fetched.size() + reader.available() < limit) {
      limit = 0;
      events.accept(
          new AsyncEvent(AsyncEvent.Kind.SRQ_LIMIT_REACHED, srqn, parts.scheduler().nowPs()));
    }
    return receive;
  }

  @Nullable FetchedReceive takeToFlush() {
    if (fetched.isEmpty()) {
      resume();
    }
    if (fetched.isEmpty()) {
      fetch(Math.max(1, parts.spec().receivePrefetch()));
    }
    return fetched.poll();
  }

  /** Reads ahead again once half of what was read has been used. */
  public void prefetch() {
    if (leftOfBatch == 0 && 2 * fetched.size() <= parts.spec().receivePrefetch()) {
      fetch(parts.spec().receivePrefetch() - fetched.size());
    }
  }

  void reset() {
    discardFetched();
    reader.reset();
  }

  private void fetch(int most) {
    int count = Math.min(most, reader.available());
    if (count <= 0) {
      return;
    }
    parts.counters().recvWqeFetches++;
    RingReads reads = parts.ringReads().begin();
    if (reader.countAddress() != ReceiveQueueReader.NO_RECORD) {
      reads.dependentRead(RECORD_BYTES);
    }
    read(count, reads);
  }

  private void resume() {
    int count = Math.min(leftOfBatch, reader.available());
    if (count > 0) {
      read(count, parts.ringReads().begin());
    } else {
      endBatch();
    }
  }

  /** Reads this many WQEs, or pauses after the first that needs a read of its own. */
  private void read(int count, RingReads reads) {
    endBatch();
    long recordPs = reads.dependentPs();
    int earlier = fetched.size();
    int taken = 0;
    for (; taken < count && reads.dependentPs() == recordPs; taken++) {
      FetchedReceive receive = parts.receives().take();
      receive.sges.clear();
      receive.forcesEvent = false;
      reader.take(receive, reads);
      receive.fetchedPs = reads.dependentPs();
      fetched.add(receive);
    }
    // Each waits for the ring's read and for the dependent reads up to its own, not for later ones.
    long donePs = reads.finish();
    long ringReadPs = donePs - reads.dependentPs();
    for (int i = 0; i < earlier + taken; i++) {
      FetchedReceive receive = fetched.remove();
      receive.fetchedPs += i < earlier ? 0 : ringReadPs;
      fetched.add(receive);
    }
    if (taken < count) {
      leftOfBatch = count - taken;
      if (pause == null) {
        pause = new Timer(parts.scheduler(), this::resume);
      }
      pause.startAt(donePs);
    }
  }

  private void endBatch() {
    leftOfBatch = 0;
    if (pause != null) {
      pause.stop();
    }
  }
}

package org.hcasim.lab.workload.exchange;

import java.util.function.LongConsumer;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.Memory;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.lab.workload.endpoint.MessageBuffers;

/** A word of one host's memory that the peer sets with plain writes, and a thread there polls. */
final class WatchedCounter {
  /** The room for one write. */
  private static final int BYTES = 512;

  /** What the peer needs to set it: the word's key, and buffers of its own to write from. */
  record Writer(MemoryRegion word, Memory memory, MessageBuffers sources) {
    /** Makes a request, whose payload is at {@code address}, set the word to this value. */
    void aim(SendRequest request, long address, long value) {
      memory.writeLongLe(address, value);
      request.remoteAddress = word.address();
      request.rkey = word.rkey();
    }
  }

  private final Memory memory;
  private final MemoryRegion word;
  private final LongConsumer action;

  private long seen;

  WatchedCounter(Context context, LongConsumer action) {
    this.memory = context.memory();
    this.word = MessageBuffers.allocate(context, 1, BYTES).region();
    this.action = action;
  }

  /** For a peer with up to {@code slots} writes in flight. */
  Writer writerAt(Context peer, int slots) {
    return new Writer(word, peer.memory(), MessageBuffers.allocate(peer, slots, BYTES));
  }

  long address() {
    return word.address();
  }

  /** Gives the action the word's value, if that has risen. */
  void read() {
    long value = memory.readLongLe(address());
    if (value > seen) {
      seen = value;
      action.accept(value);
    }
  }
}

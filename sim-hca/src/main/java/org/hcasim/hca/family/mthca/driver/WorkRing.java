package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.Errno;

/**
 * The driver's state for one ring of a QP. Request ids are kept here and never reach the adapter.
 */
public abstract class WorkRing {
  protected final MthcaContext adapter;
  protected final HostMemory memory;
  protected final RingShape shape;
  private final RingMemory buffer;
  private final long[] wrIds;
  private int head;
  private int tail;
  private int nextSlot;
  private int lastPosted;
  private int lastCompleted;

  /** Why the latest post did not accept all its requests. */
  Errno refusal = Errno.EINVAL;

  WorkRing(MthcaContext adapter, RingMemory buffer, RingShape shape) {
    this.adapter = adapter;
    this.memory = adapter.memory();
    this.buffer = buffer;
    this.shape = shape;
    this.wrIds = new long[shape.entries()];
    this.lastPosted = shape.entries() - 1;
    this.lastCompleted = lastPosted;
  }

  protected final long slotAddress(int slot) {
    return buffer.address(shape.offsetOf(slot));
  }

  /** WQEs posted since the last reset. */
  protected final int head() {
    return head;
  }

  final int nextSlot() {
    return nextSlot;
  }

  /**
   * The address of the WQE that will link to the next one. Before the first post, it is the ring's
   * last slot.
   */
  protected final long lastPostedAddress() {
    return slotAddress(lastPosted);
  }

  final int room() {
    return shape.entries() - (head - tail);
  }

  final boolean isFull() {
    return head - tail >= shape.entries();
  }

  final void push(long wrId) {
    wrIds[nextSlot] = wrId;
    lastPosted = nextSlot;
    nextSlot = shape.slotAfter(nextSlot);
    head++;
  }

  /** Frees this slot and the unsignalled ones before it, and returns its request's id. */
  final long retireThrough(int slot) {
    tail += slot > lastCompleted ? slot - lastCompleted : slot + shape.entries() - lastCompleted;
    lastCompleted = slot;
    return wrIds[slot];
  }

  /** Links the slots in a circle: each link gets the next slot's offset, and these low bits. */
  protected final void linkSlots(int lowBits) {
    for (int slot = 0; slot < shape.entries(); slot++) {
      memory.writeInt(
          slotAddress(slot) + MthcaWqe.NEXT_ADDRESS,
          shape.offsetOf(shape.slotAfter(slot)) | lowBits);
    }
  }

  /** Starts again at slot 0. The ring's bytes stay as they are. */
  final void reset() {
    head = 0;
    tail = 0;
    nextSlot = 0;
    lastPosted = shape.entries() - 1;
    lastCompleted = lastPosted;
  }
}

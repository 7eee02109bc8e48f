package org.hcasim.hca.driver;

import java.util.ArrayDeque;
import java.util.function.Consumer;

/**
 * The ring of a CQ, and the earlier ones that still have unpolled CQEs. A CQE stays in the ring
 * that the adapter wrote it to, because it may be crossing the bus while the CQ is resized.
 */
public final class RingHistory<R> {
  /** {@code endCount} is the count of the first CQE that went to a later ring. */
  private record Earlier<R>(R ring, int endCount) {}

  private final ArrayDeque<Earlier<R>> earlier = new ArrayDeque<>(0);
  private final Consumer<R> free;
  private R current;

  /** {@code free} is given each ring that is no longer needed. */
  public RingHistory(R first, Consumer<R> free) {
    this.free = free;
    current = first;
  }

  public R current() {
    return current;
  }

  /** The ring of the CQE with this count. Counts wrap. */
  public R of(int count) {
    return earlier.isEmpty() ? current : search(count);
  }

  public void replace(R next, int firstCount) {
    earlier.add(new Earlier<>(current, firstCount));
    current = next;
  }

  public void freeAll() {
    earlier.forEach(each -> free.accept(each.ring()));
    free.accept(current);
  }

  public void forgetBefore(int count) {
    while (!earlier.isEmpty() && count - earlier.element().endCount() >= 0) {
      free.accept(earlier.remove().ring());
    }
  }

  private R search(int count) {
    for (Earlier<R> each : earlier) {
      if (count - each.endCount() < 0) {
        return each.ring();
      }
    }
    return current;
  }
}

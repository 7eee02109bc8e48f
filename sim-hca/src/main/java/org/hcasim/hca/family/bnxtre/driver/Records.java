package org.hcasim.hca.family.bnxtre.driver;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** A FIFO of reusable records, which grows only to the most that were ever in it. */
final class Records<T> {
  private final Supplier<T> maker;
  private final List<T> ring = new ArrayList<>();
  private int first;
  private int size;

  Records(Supplier<T> maker) {
    this.maker = maker;
  }

  /** Appends a record, for the caller to fill. */
  T add() {
    if (size == ring.size()) {
      Collections.rotate(ring, -first);
      first = 0;
      for (int more = Math.max(1, size); more > 0; more--) {
        ring.add(maker.get());
      }
    }
    return ring.get((first + size++) & (ring.size() - 1));
  }

  T oldest() {
    return ring.get(first);
  }

  T remove() {
    T oldest = oldest();
    first = (first + 1) & (ring.size() - 1);
    size--;
    return oldest;
  }

  int size() {
    return size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  void clear() {
    size = 0;
  }
}

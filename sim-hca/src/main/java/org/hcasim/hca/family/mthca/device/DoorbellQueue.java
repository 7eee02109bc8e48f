package org.hcasim.hca.family.mthca.device;

/** Doorbells that the adapter holds and has not acted on yet, oldest first. */
final class DoorbellQueue {
  private long[] doorbells = new long[4];
  private int first;
  private int size;

  boolean isEmpty() {
    return size == 0;
  }

  void add(long doorbell) {
    if (size == doorbells.length) {
      long[] larger = new long[2 * size];
      System.arraycopy(doorbells, first, larger, 0, size - first);
      System.arraycopy(doorbells, 0, larger, size - first, first);
      doorbells = larger;
      first = 0;
    }
    doorbells[(first + size++) & (doorbells.length - 1)] = doorbell;
  }

  long remove() {
    long doorbell = doorbells[first];
    first = (first + 1) & (doorbells.length - 1);
    size--;
    return doorbell;
  }

  void clear() {
    size = 0;
  }
}

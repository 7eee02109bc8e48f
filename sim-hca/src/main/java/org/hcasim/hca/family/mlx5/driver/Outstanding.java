package org.hcasim.hca.family.mlx5.driver;

/**
 * The requests of one queue that are posted and not yet retired, oldest first. It grows with their
 * number and not with the ring, so that a mostly idle QP stays small.
 */
final class Outstanding {
  private long[] ids = new long[1];
  private int[] notes = new int[1];
  private int first;
  private int size;

  int size() {
    return size;
  }

  void add(long wrId, int note) {
    if (size == ids.length) {
      grow();
    }
    int slot = slot(size++);
    ids[slot] = wrId;
    notes[slot] = note;
  }

  /** Index 0 is the oldest. */
  long wrId(int index) {
    return ids[slot(index)];
  }

  int note(int index) {
    return notes[slot(index)];
  }

  void retire(int count) {
    first = slot(count);
    size -= count;
  }

  private int slot(int index) {
    return (first + index) & (ids.length - 1);
  }

  private void grow() {
    long[] moreIds = new long[2 * size];
    int[] moreNotes = new int[2 * size];
    for (int i = 0; i < size; i++) {
      moreIds[i] = wrId(i);
      moreNotes[i] = note(i);
    }
    ids = moreIds;
    notes = moreNotes;
    first = 0;
  }
}

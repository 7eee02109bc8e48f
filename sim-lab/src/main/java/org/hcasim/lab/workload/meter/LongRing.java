package org.hcasim.lab.workload.meter;

import java.util.Arrays;

/** A growing queue of longs. Each keeps the number that it got when it was added, from 0. */
public final class LongRing {
  private long[] values = new long[2];
  private long head;
  private long tail;

  public void add(long value) {
    if (size() == values.length) {
      // Under the doubled mask each value is in one of two copies of the ring.
      int length = values.length;
      values = Arrays.copyOf(values, 2 * length);
      System.arraycopy(values, 0, values, length, length);
    }
    values[(int) tail++ & (values.length - 1)] = value;
  }

  public long get(long number) {
    return values[(int) number & (values.length - 1)];
  }

  public long first() {
    return get(head);
  }

  public long removeFirst() {
    return get(head++);
  }

  public boolean holds(long number) {
    return number >= head && number < tail;
  }

  /** The number that the next value gets. */
  public long tail() {
    return tail;
  }

  public int size() {
    return (int) (tail - head);
  }

  public boolean isEmpty() {
    return head == tail;
  }
}

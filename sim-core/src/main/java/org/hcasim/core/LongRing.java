package org.hcasim.core;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Arrays;

/**
 * A queue of longs that grows as needed. Values are numbered from 0 in the order in which they were
 * added, and keep their numbers. The ring is on the hot path, so it does not check those numbers.
 */
public final class LongRing {
  private long[] values;
  private long head;
  private long tail;

  public LongRing() {
    this(2);
  }

  /** The first capacity must be a power of two. */
  public LongRing(int capacity) {
    checkArgument(Integer.bitCount(capacity) == 1, "%s is not a power of two", capacity);
    values = new long[capacity];
  }

  public void add(long value) {
    set(extend(1), value);
  }

  /** Adds {@code count} values for the caller to set, and returns the number of the first. */
  public long extend(int count) {
    while (size() + count > values.length) {
      grow();
    }
    tail += count;
    return tail - count;
  }

  public long get(long number) {
    return values[indexOf(number)];
  }

  public void set(long number, long value) {
    values[indexOf(number)] = value;
  }

  public long first() {
    return get(head);
  }

  public long removeFirst() {
    return get(head++);
  }

  /** Removes every value with a lower number. */
  public void removeBefore(long number) {
    head = number;
  }

  /** Removes every value. Later ones go on from the same number. */
  public void clear() {
    head = tail;
  }

  /** Removes the value with this number, and every later one. */
  public void removeFrom(long number) {
    tail = number;
  }

  public boolean holds(long number) {
    return number >= head && number < tail;
  }

  /** The number of the oldest value. */
  public long head() {
    return head;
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

  /** Whether the next value would make the ring grow. */
  public boolean isFull() {
    return size() == values.length;
  }

  /**
   * The array that holds the values, until the ring next grows. If the ring is always extended by
   * the same power of two, each such record is contiguous in the array.
   */
  public long[] array() {
    return values;
  }

  /** Where a value is in {@link #array}. */
  public int indexOf(long number) {
    return (int) number & (values.length - 1);
  }

  /** With two copies of the old array end to end, every value is at its new index. */
  private void grow() {
    int length = values.length;
    values = Arrays.copyOf(values, 2 * length);
    System.arraycopy(values, 0, values, length, length);
  }
}

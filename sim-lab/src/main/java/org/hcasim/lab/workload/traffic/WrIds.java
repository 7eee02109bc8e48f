package org.hcasim.lab.workload.traffic;

/** A {@code wr_id}: whether it is a receive, the index of its flow or queue, and a number. */
final class WrIds {
  private static final int NUMBER_BITS = 40;

  private WrIds() {}

  static long ofSend(int index, long number) {
    return (long) index << NUMBER_BITS | number;
  }

  static long ofReceive(int index, long number) {
    return Long.MIN_VALUE | ofSend(index, number);
  }

  static boolean isReceive(long wrId) {
    return wrId < 0;
  }

  static int index(long wrId) {
    return (int) ((wrId & Long.MAX_VALUE) >>> NUMBER_BITS);
  }

  static long number(long wrId) {
    return wrId & ((1L << NUMBER_BITS) - 1);
  }
}

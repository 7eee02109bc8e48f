package org.hcasim.lab.workload.endpoint;

/** A {@code wr_id}: whether it is a receive, the index of its flow or queue, and a number. */
public final class WrIds {
  private static final int NUMBER_BITS = 40;

  private WrIds() {}

  public static long ofSend(int index, long number) {
    return (long) index << NUMBER_BITS | number;
  }

  static long ofReceive(int index, long number) {
    return Long.MIN_VALUE | ofSend(index, number);
  }

  public static boolean isReceive(long wrId) {
    return wrId < 0;
  }

  public static int index(long wrId) {
    return (int) ((wrId & Long.MAX_VALUE) >>> NUMBER_BITS);
  }

  public static long number(long wrId) {
    return wrId & ((1L << NUMBER_BITS) - 1);
  }
}

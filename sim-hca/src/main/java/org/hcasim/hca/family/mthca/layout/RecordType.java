package org.hcasim.hca.family.mthca.layout;

/**
 * Arbel's doorbell records: 8 bytes of host memory, a counter and then {@code number << 8 | type <<
 * 5}. A process has one table of them, filled from both ends.
 */
public enum RecordType {
  CQ_CONSUMER(1, false),
  CQ_ARM(2, true),
  SEND_QUEUE(3, true),
  RECEIVE_QUEUE(4, false),
  SHARED_QUEUE(5, false);

  public static final int BYTES = 8;
  public static final int PER_PAGE = 512;
  public static final int PER_TABLE = 32768;

  /** Work queues count their WQEs in 16 bits. */
  public static final int COUNTER_MASK = 0xffff;

  private final int code;
  private final boolean allottedUpward;

  RecordType(int code, boolean allottedUpward) {
    this.code = code;
    this.allottedUpward = allottedUpward;
  }

  public boolean allottedUpward() {
    return allottedUpward;
  }

  /** The second word of the record for this QP, SRQ or CQ. */
  public int label(int number) {
    return number << 8 | code << 5;
  }
}

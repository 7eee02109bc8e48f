package org.hcasim.lab.verdict;

/**
 * A change to a program that a probe can ask for. The workload knows whether it has the keys, their
 * new values, and which other keys must move with them.
 */
public enum Adjustment {
  MORE_QPS("use more QPs"),
  FEWER_QPS("use fewer QPs"),
  MORE_THREADS("post from more threads, each with its own QP"),
  UNSHARED_QUEUES("give each thread its own context, QP and CQ"),
  MORE_RECEIVER_THREADS("receive on more threads"),
  SHORT_RNR_WAIT(""),
  RECEIVES_FOR_WINDOW(""),
  RECEIVES_AGAINST_STALL(""),
  RECEIVES_FROM_START(""),
  EQUAL_READ_LIMITS(""),
  SHORTER_WARMUP(""),
  LONGER_LISTS("post several requests in one call"),
  SINGLE_POSTS(""),
  FEWER_SIGNALS("signal fewer requests"),
  EVERY_SIGNAL(""),
  FEWER_IN_FLIGHT("keep fewer requests in flight"),
  LARGER_MESSAGES("send fewer and larger messages"),
  FULL_PATH_MTU(""),
  FITTING_PATH_MTU(""),
  INLINE(""),
  NO_INLINE("send less inline"),
  BUSY_POLLING(""),
  NO_FENCE("fence fewer requests"),
  SPREAD_ATOMICS("spread the atomics over more addresses"),
  FEWER_REGIONS("register fewer memory regions"),
  SMALLER_FOOTPRINT("touch fewer pages"),
  FASTER_SERVICE(""),
  NO_STATIC_RATE("raise or clear qp.static_rate"),
  OTHER_SERVICE_LEVEL("use another service level");

  /** For a program that has no keys. Empty if only its keys could show that it would help. */
  public final String words;

  Adjustment(String words) {
    this.words = words;
  }
}

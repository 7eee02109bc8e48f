package org.hcasim.lab.workload.meter;

/**
 * The messages of a flow or a workload that succeeded after the warm-up, and the time that they
 * took.
 *
 * <p>A message counts when it is polled, but may have moved, in whole or in part, before the
 * warm-up ended. The time must cover that work too, or the rate could exceed the wire's.
 */
final class Tally {
  private final long measuredFromPs;

  private long messages;
  private long bytes;
  private long warmupMessages;
  private long warmupBytes;

  /** Payload that moved during the warm-up, whether or not its message is measured. */
  private double movedEarlyBytes;

  private long lastMovedPs;

  // The part of the payload that goes back to a caller. The two fields above leave it out.
  private long replyBytes;
  private long warmupReplyBytes;
  private double repliedEarlyBytes;
  private long lastRepliedPs;

  /** Measured messages that were acknowledged during the warm-up. */
  private long acknowledgedEarly;

  private long lastAcknowledgedPs;
  private long firstPostedPs = Long.MAX_VALUE;

  /** The sum of the measured messages' times from post to poll. */
  private double inFlightPs;

  Tally(long measuredFromPs) {
    this.measuredFromPs = measuredFromPs;
  }

  long messages() {
    return messages;
  }

  long bytes() {
    return bytes;
  }

  /** Adds a flow's figures. Some are not whole numbers, so flows must come in a fixed order. */
  void include(Tally other) {
    messages += other.messages;
    bytes += other.bytes;
    warmupMessages += other.warmupMessages;
    warmupBytes += other.warmupBytes;
    replyBytes += other.replyBytes;
    warmupReplyBytes += other.warmupReplyBytes;
    acknowledgedEarly += other.acknowledgedEarly;
    lastAcknowledgedPs = Math.max(lastAcknowledgedPs, other.lastAcknowledgedPs);
    firstPostedPs = Math.min(firstPostedPs, other.firstPostedPs);
    inFlightPs += other.inFlightPs;
  }

  void include(PayloadMeter payload) {
    movedEarlyBytes += payload.earlyBytes;
    lastMovedPs = Math.max(lastMovedPs, payload.lastMovedPs);
  }

  void includeReplies(PayloadMeter payload) {
    repliedEarlyBytes += payload.earlyBytes;
    lastRepliedPs = Math.max(lastRepliedPs, payload.lastMovedPs);
  }

  /** Of the payload, {@code repliedBytes} went back to the caller. */
  void succeeded(
      long payloadBytes, long repliedBytes, long postedPs, long acknowledgedPs, long polledPs) {
    if (polledPs < measuredFromPs) {
      warmupMessages++;
      warmupBytes += payloadBytes;
      warmupReplyBytes += repliedBytes;
      return;
    }
    messages++;
    bytes += payloadBytes;
    replyBytes += repliedBytes;
    firstPostedPs = Math.min(firstPostedPs, postedPs);
    inFlightPs += (double) (polledPs - postedPs);
    acknowledgedEarly += acknowledgedPs <= measuredFromPs ? 1 : 0;
    lastAcknowledgedPs = Math.max(lastAcknowledgedPs, acknowledgedPs);
  }

  /**
   * The time that the measured messages took, of traffic that lasted from {@code startPs} to {@code
   * endPs}. It is the time since the warm-up, unless they need longer at the pace that payload or
   * acknowledgements kept since then, or longer by Little's law. In a steady run all four agree.
   */
  long durationPs(long startPs, long endPs, long mostInFlight) {
    long wholePs = Math.max(0, endPs - startPs);
    long spanPs = Math.max(0, endPs - Math.max(startPs, measuredFromPs));
    if (spanPs == wholePs || messages == 0) {
      return spanPs;
    }
    // Each direction has its own pace: requests may run a whole window ahead of their replies.
    double byPayloadPs =
        Math.max(
            payloadPs(
                bytes - replyBytes,
                warmupBytes - warmupReplyBytes,
                movedEarlyBytes,
                Math.min(lastMovedPs, endPs),
                wholePs),
            payloadPs(
                replyBytes,
                warmupReplyBytes,
                repliedEarlyBytes,
                Math.min(lastRepliedPs, endPs),
                wholePs));
    double byAcksPs =
        neededPs(
            messages,
            warmupMessages,
            (double) (messages - acknowledgedEarly),
            lastAcknowledgedPs,
            wholePs);
    double byDepthPs = inFlightPs / Math.max(1, mostInFlight);
    long neededPs = Math.round(Math.max(byDepthPs, Math.max(byPayloadPs, byAcksPs)));
    // No work was done on a measured message before the first of them was posted.
    return Math.min(wholePs, Math.max(spanPs, Math.min(neededPs, endPs - firstPostedPs)));
  }

  private double payloadPs(
      long measuredBytes, long inWarmupBytes, double earlyBytes, long untilPs, long wholePs) {
    double lateBytes = measuredBytes - Math.max(0, earlyBytes - inWarmupBytes);
    return neededPs(measuredBytes, inWarmupBytes, lateBytes, untilPs, wholePs);
  }

  /**
   * The time for all that was measured, if its {@code late} part took from the warm-up's end until
   * {@code untilPs}. Without a late part, the only pace known is that of the whole run.
   */
  private double neededPs(long measured, long inWarmup, double late, long untilPs, long wholePs) {
    return late >= 1
        ? (double) (untilPs - measuredFromPs) * measured / late
        : (double) wholePs * measured / Math.max(1, measured + inWarmup);
  }
}

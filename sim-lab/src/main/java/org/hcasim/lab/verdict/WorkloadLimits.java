package org.hcasim.lab.verdict;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** The limits that only a workload itself knows, and the changes that its keys allow. */
public interface WorkloadLimits {
  /** The part of the {@link Evidence} that no probe can measure: a clause, and the remedies. */
  record Limit(String reason, List<Remedy> remedies) {}

  /** What bounds the messages in flight, if the hardware could carry {@code growth} times more. */
  Limit window(int growth);

  /** Its own hardware, which no probe measures, and which may be busier than all that they do. */
  default Optional<String> unprobedHardware() {
    return Optional.empty();
  }

  /** What bounds the outstanding reads and atomics. */
  Limit reads();

  /** Why the receiver runs out of receives. */
  Limit receives();

  /** What a sending thread does besides calling verbs, and what shortens that. */
  default Limit application() {
    return new Limit("in the application", Remedy.list(adjust(Adjustment.MORE_THREADS)));
  }

  /** How an open loop can offer more; empty for a closed loop. */
  Optional<Remedy> moreLoad();

  /**
   * The most of its offered load that an open loop may be carrying, allowing for chance; empty if
   * that is not known.
   */
  default OptionalDouble carriedShare() {
    return OptionalDouble.empty();
  }

  /**
   * Whether a message waits for the receiving thread, as a call does, even if a receive is posted.
   */
  default boolean awaitsReceiver() {
    return true;
  }

  /** How to run for longer; empty if the workload's length is not a choice. */
  Optional<Remedy> longerRun();

  /** Empty if the workload has no key for it, or has made the adjustment already. */
  Optional<Remedy> adjust(Adjustment adjustment);

  /** Multiplies the QPs, so that they reach ports that stand idle. */
  Optional<Remedy> multiplyQps(int factor);

  /**
   * Moves the ACK timeout towards a time.
   *
   * @param outagePs how long the path may be down; the retries must outlast it
   */
  Optional<Remedy> ackTimeout(long leastPs, long outagePs, boolean shorter);

  /** Gives one of the workload's keys a value. A program without keys gets the words. */
  Optional<Remedy> set(String key, String value, String words);

  /** The payload of its largest work request. */
  long largestPayloadBytes();

  /** False only if it is known to send none. */
  boolean sendsAtomics();

  /** Whether a message ends only when an ACK or a response has come back. */
  boolean isAnswered();

  /** Whether a flow that is held up holds up the others, as the ranks of a ring do. */
  boolean flowsWaitForEachOther();
}

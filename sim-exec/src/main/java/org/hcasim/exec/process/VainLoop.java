package org.hcasim.exec.process;

import org.hcasim.core.Time;
import org.jspecify.annotations.Nullable;

/**
 * A stretch in which a thread has only looked for things and found none. Anything that it could
 * find wakes it at once, but it may also be counting rounds or watching the clock. So it is held
 * back between rounds for a share of the time that it has been at it, and a long wait takes few
 * calls.
 */
final class VainLoop {
  /** A program may well poll a few times and then move on. */
  private static final int FREE_ROUNDS = 4;

  private static final int SHARE = 2;

  /** A loop that reads the clock probably ends by it, and must not end much later than it meant. */
  private static final int SHARE_IF_TIMED = 256;

  /** A loop that has just waited this long for a completion is taken to do so again. */
  private static final long LONGEST_HABIT_PS = 20 * Time.US;

  private static final long LEAST_SPIN_PS = 20 * Time.NS;
  private static final long LEAST_BUSY_PS = Time.US;
  private static final long LONGEST_BUSY_PS = 10 * Time.MS;
  private static final int SHARE_IF_BUSY = 16;

  /** What the thread looks at once in each round. */
  private @Nullable Object marker;

  private long sincePs = Time.NEVER;
  private long busySincePs = Time.NEVER;
  private long habitPs;
  private int rounds;
  private int looksSinceMarker;
  private int lookLimit = 1;
  private boolean readsClock;
  private boolean hasTimedRound;

  /** The first look since the loop began, or since memory or a descriptor last had news. */
  private long quietSincePs = Time.NEVER;

  /**
   * How long the loop has watched the clock, with no news that could end it in the clock's place.
   */
  long onClockPs(long nowPs) {
    return hasTimedRound ? Math.max(0, nowPs - quietSincePs) : 0;
  }

  void noteNews() {
    quietSincePs = Time.NEVER;
  }

  /** The thread has done something that takes time, perhaps by finding what it looked for. */
  void endByWork(boolean hasFound, long nowPs) {
    if (marker != null) {
      habitPs = hasFound ? Math.min(LONGEST_HABIT_PS, nowPs - sincePs) : 0;
    }
    end();
  }

  void end() {
    busySincePs = Time.NEVER;
    endLooks();
  }

  /** Reading or writing a descriptor ends a run of vain looks, though it takes no time. */
  void endLooks() {
    marker = null;
    sincePs = Time.NEVER;
    rounds = 0;
    lookLimit = 1;
    readsClock = false;
    hasTimedRound = false;
    quietSincePs = Time.NEVER;
  }

  void noteClockRead() {
    readsClock = marker != null;
  }

  /** How long to hold a thread that has found nothing at this source; 0 for not at all. */
  long holdAfterLookPs(Object source, long nowPs) {
    long spentPs = spentPs(nowPs);
    quietSincePs = Math.min(quietSincePs, nowPs);
    if (!source.equals(marker)) {
      // The marker may not be part of the loop. Trying others ever less often finds one that is.
      if (marker == null || ++looksSinceMarker >= lookLimit) {
        marker = source;
        looksSinceMarker = 0;
        lookLimit *= 2;
      }
      return 0;
    }
    looksSinceMarker = 0;
    boolean isTimed = readsClock;
    hasTimedRound |= isTimed;
    readsClock = false;
    if (!isTimed && spentPs < habitPs) {
      return habitPs - spentPs;
    }
    return ++rounds < FREE_ROUNDS ? 0 : spentPs / (isTimed ? SHARE_IF_TIMED : SHARE);
  }

  /** How long a thread that spins on memory may miss what other threads write. */
  long holdInSpinPs(long nowPs) {
    return Math.max(LEAST_SPIN_PS, spentPs(nowPs) / SHARE_IF_BUSY);
  }

  /** How long to hold a thread that has made many calls, none of which took any time. */
  long holdWhenBusyPs(long nowPs) {
    busySincePs = Math.min(busySincePs, nowPs);
    return Math.min(
        LONGEST_BUSY_PS, Math.max(LEAST_BUSY_PS, (nowPs - busySincePs) / SHARE_IF_BUSY));
  }

  boolean isBusy() {
    return busySincePs != Time.NEVER;
  }

  private long spentPs(long nowPs) {
    sincePs = Math.min(sincePs, nowPs);
    return nowPs - sincePs;
  }
}

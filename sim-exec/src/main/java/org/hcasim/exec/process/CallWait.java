package org.hcasim.exec.process;

import org.hcasim.core.Time;

/**
 * Why a thread's call has not returned yet.
 *
 * @param activity for a message, in words that follow the program's name
 * @param endedBy the kinds of news that end it before its deadline
 * @param ignoresOthersUntilPs until when {@link #OTHERS_TURN} does not end it
 */
record CallWait(String activity, int endedBy, long deadlinePs, long ignoresOthersUntilPs) {
  /** Some descriptor of the run has been read, written or closed, or a process has ended. */
  static final int IO = 1;

  static final int SIGNAL = 2;
  static final int FUTEX_WAKE = 4;

  /** An adapter has written the process's memory. */
  static final int MEMORY = 8;

  /** Another thread of the host has run. */
  static final int OTHERS_TURN = 16;

  /** The model has resumed the thread, as it does when a CQ that the thread has polled changes. */
  static final int RESUMED = 32;

  CallWait(String activity, int endedBy, long deadlinePs) {
    this(activity, endedBy, deadlinePs, Time.NEVER);
  }

  /** When it ends if no more news comes. */
  long endPs(int news) {
    int relevant = news & endedBy;
    if (relevant == 0) {
      return deadlinePs;
    }
    return relevant == OTHERS_TURN ? Math.min(deadlinePs, ignoresOthersUntilPs) : 0;
  }
}

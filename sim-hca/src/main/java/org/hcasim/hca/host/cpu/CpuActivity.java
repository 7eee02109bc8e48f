package org.hcasim.hca.host.cpu;

/** What a thread spends CPU time on. Spinning while nothing changes is not counted. */
public enum CpuActivity {
  POST,
  POST_RECEIVE,
  DOORBELL,
  COPY,
  POLL,
  /** Polls that found nothing. A busier thread would not have spent this time. */
  EMPTY_POLL,
  /** Waiting for, and taking over, a lock that another thread held. */
  LOCK,
  WAKEUP,
  APPLICATION;

  /** Empty polls and wake-ups are idle time: a thread with more to do has fewer of them. */
  public boolean isWork() {
    return this != EMPTY_POLL && this != WAKEUP;
  }
}

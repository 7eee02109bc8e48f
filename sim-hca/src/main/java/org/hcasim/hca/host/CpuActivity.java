package org.hcasim.hca.host;

/** What a thread spends time on. Spinning on unchanged memory is none of these. */
public enum CpuActivity {
  POST,
  POST_RECEIVE,
  DOORBELL,
  COPY,
  POLL,
  /** Polls that found nothing: time that a busier thread would not have spent. */
  EMPTY_POLL,
  /** Waiting for, and taking over, a lock that another thread held. */
  LOCK,
  WAKEUP,
  APPLICATION
}

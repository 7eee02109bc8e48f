package org.hcasim.hca.verbs;

/**
 * {@code ibv_async_event}.
 *
 * @param number that of the QP, CQ or SRQ concerned
 */
public record AsyncEvent(Kind kind, int number, long timePs) {
  /** The events that the model raises. */
  public enum Kind {
    CQ_ERR,
    QP_FATAL,
    QP_REQ_ERR,
    QP_ACCESS_ERR,
    COMM_EST,
    SQ_DRAINED,
    SRQ_LIMIT_REACHED,
    QP_LAST_WQE_REACHED
  }
}

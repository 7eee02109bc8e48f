package org.hcasim.hca.device.observe;

/**
 * The points in a send request's life that the adapters see, each named for the stage that it ends.
 */
public enum Milestone {
  /** A doorbell that covers the request has reached the adapter. */
  DOORBELL,
  /** Its fetch has started; for a pushed WQE, at once. */
  FETCH_ISSUED,
  /** Its bytes have been decoded. */
  FETCHED,
  /** Its first packet has won arbitration. The wait since FETCHED is queueing too. */
  STARTED,
  /** Its first packet is ready for the wire, payload and all. */
  PAYLOAD_READ,
  /** Its last packet has left, retries included. */
  TRANSMITTED,
  /** That packet has reached the responder. */
  DELIVERED,
  /** The responder has placed the data or, for a read or atomic, has its first response ready. */
  RESPONDED,
  /** The requester has the ACK, or has placed the last response. */
  ACKNOWLEDGED,
  /** The CQE that retires it, its own or a later request's, is visible in host memory. */
  CQE_WRITTEN
}

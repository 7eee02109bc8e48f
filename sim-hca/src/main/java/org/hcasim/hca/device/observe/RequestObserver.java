package org.hcasim.hca.device.observe;

/**
 * Is told what one QP's own host learns of its traffic. Send requests are numbered from 0 in
 * posting order. A time may be a little ahead of the clock.
 */
public interface RequestObserver {
  /**
   * A send request has reached a milestone. It may be told again after a retry, even for a request
   * already polled, or never, as for a request that fails or sends no packet.
   *
   * <p>The answer to a request brings its DELIVERED and RESPONDED, and once more the TRANSMITTED of
   * the try that was accepted. They are told just before ACKNOWLEDGED. They are never told on UC
   * and UD, nor if the ACK is lost and a later request's ACK takes its place.
   *
   * <p>CQE_WRITTEN is told only for a request that has a CQE of its own, and stands for the
   * unsignalled ones before it.
   */
  void reached(long request, Milestone milestone, long timePs);

  /** The first three milestones, which are told together and only once. */
  default void decoded(long request, long doorbellPs, long fetchIssuedPs, long fetchedPs) {
    reached(request, Milestone.DOORBELL, doorbellPs);
    reached(request, Milestone.FETCH_ISSUED, fetchIssuedPs);
    reached(request, Milestone.FETCHED, fetchedPs);
  }

  /** The three milestones that an answer brings. */
  default void answered(long request, long transmittedPs, long deliveredPs, long respondedPs) {
    reached(request, Milestone.TRANSMITTED, transmittedPs);
    reached(request, Milestone.DELIVERED, deliveredPs);
    reached(request, Milestone.RESPONDED, respondedPs);
  }

  /**
   * One packet of a send request's payload has moved, between these two times: on UC and UD as it
   * leaves, and for a read or atomic as it comes back. Each byte is told once.
   */
  default void payloadMoved(long request, int bytes, long fromPs, long toPs) {}

  /**
   * This RC or XRC QP has accepted one packet of its peer's send or write, which came in between
   * these two times. Each byte is told once, however often it is sent.
   */
  default void payloadAccepted(int bytes, long fromPs, long toPs) {}

  /** Fills in the empty note of a request that will take a receive. It is asked at each try. */
  default void writeNote(long request, Note into) {}

  /**
   * A message has completed a receive of this QP. The times say when its last packet left the peer,
   * when that packet arrived, when the data was placed, and when the CQE is visible. The note is
   * valid only during the call.
   */
  default void receiveCompleted(
      Note note, long transmittedPs, long deliveredPs, long placedPs, long cqeWrittenPs) {}
}

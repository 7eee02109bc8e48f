package org.hcasim.hca.device.observe;

/**
 * Hears of the milestones of one QP's send requests, which are numbered from 0 in posting order.
 * The time given may be a little ahead of the clock. A milestone may be told again after a retry,
 * even for a request already polled, or never, as for a request that fails or sends no packet.
 */
public interface RequestObserver {
  /**
   * The request has reached a milestone. CQE_WRITTEN is told only for a request that has a CQE of
   * its own, and stands for the unsignalled ones before it.
   */
  void reached(long request, Milestone milestone, long timePs);
}

package org.hcasim.lab.workload.meter;

import org.hcasim.hca.device.observe.Milestone;
import org.hcasim.lab.result.workload.Stage;

/**
 * The chain of requests and waits that has led an operation to its latest point, as the time in
 * each stage. It never changes, so it can travel in a packet.
 */
public final class CriticalPath {
  private static final Gap[] GAPS = Gap.values();

  private final long duePs;
  private final long endPs;
  private final long[] gapsPs;

  private CriticalPath(long duePs, long endPs, long[] gapsPs) {
    this.duePs = duePs;
    this.endPs = endPs;
    this.gapsPs = gapsPs;
  }

  /** An empty path, of an operation that fell due at this time. */
  public static CriticalPath from(long duePs) {
    return new CriticalPath(duePs, duePs, new long[GAPS.length]);
  }

  /** Completes the sender's {@link FlowMeter#momentsPs} with the times that the receiver saw. */
  public static void arrived(
      long[] momentsPs, long transmittedPs, long deliveredPs, long placedPs, long cqeWrittenPs) {
    momentsPs[FlowMeter.at(Milestone.TRANSMITTED)] = transmittedPs;
    momentsPs[FlowMeter.at(Milestone.DELIVERED)] = deliveredPs;
    momentsPs[FlowMeter.at(Milestone.RESPONDED)] = placedPs;
    momentsPs[FlowMeter.at(Milestone.CQE_WRITTEN)] = cqeWrittenPs;
  }

  public long endPs() {
    return endPs;
  }

  /** This path, and then a wait that counts as {@code stage}. */
  @SuppressWarnings("EnumOrdinal")
  public CriticalPath until(long timePs, Stage stage) {
    int gap = 0;
    while (GAPS[gap].stage != stage) {
      gap++;
    }
    long[] longer = gapsPs.clone();
    longer[gap] += timePs - endPs;
    return new CriticalPath(duePs, timePs, longer);
  }

  /**
   * This path, and then a request with these {@link FlowMeter#momentsPs}. Its wait for the thread
   * and for the send queue counts as {@code post}.
   */
  public CriticalPath through(long[] momentsPs, long polledPs) {
    long[] longer = gapsPs.clone();
    long reachedPs = endPs;
    for (int gap = 1; gap < GAPS.length; gap++) {
      long nextPs =
          gap + 1 == GAPS.length
              ? polledPs
              : Math.min(polledPs, Math.max(reachedPs, momentsPs[gap + 1]));
      longer[gap] += nextPs - reachedPs;
      reachedPs = nextPs;
    }
    return new CriticalPath(duePs, polledPs, longer);
  }

  /** The moments of one request that would have spent the same time in each stage. */
  void writeMoments(long[] momentsPs) {
    momentsPs[0] = duePs;
    for (int gap = 0; gap < GAPS.length; gap++) {
      momentsPs[gap + 1] = momentsPs[gap] + gapsPs[gap];
    }
  }
}

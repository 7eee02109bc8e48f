package org.hcasim.fabric;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.hcasim.fabric.report.Congestion;
import org.hcasim.fabric.report.Congestion.Cause;

/**
 * Finds the link that holds a flow back. It starts at the link of the flow's path that was most
 * often busy or blocked, and follows back-pressure downstream to where it began.
 */
final class CongestionTracer {
  /** A link counts as held back once it was blocked for this share of its active time. */
  private static final double BLOCKED_SHARE = 0.03;

  /** Without flow control, a buffer that drops this share of its packets is the same sign. */
  private static final double OVERFLOW_SHARE = 0.001;

  /** A later link must be this much more active than an earlier one to take its place. */
  private static final double MARGIN = 1.02;

  /** Packets that wait less than this share of the credit loop are not why credits run out. */
  private static final double WAIT_SHARE = 0.2;

  private CongestionTracer() {}

  static Congestion trace(List<Link> path, int laneIndex, long nowPs) {
    Link link = path.get(0);
    for (Link later : path) {
      if (activePs(later, laneIndex, nowPs) > MARGIN * activePs(link, laneIndex, nowPs)) {
        link = later;
      }
    }
    return follow(link, path, laneIndex, nowPs, BLOCKED_SHARE);
  }

  /** A short burst of pauses is enough to get a flow marked, so any blocked time is followed. */
  static Optional<Congestion> traceMarks(List<Link> path, int laneIndex, long nowPs) {
    return path.stream()
        .filter(link -> link.lane(laneIndex).marks > 0)
        .max(Comparator.comparingLong(link -> link.lane(laneIndex).marks))
        .map(link -> follow(link, path, laneIndex, nowPs, 0));
  }

  private static Congestion follow(
      Link start, List<Link> path, int laneIndex, long nowPs, double blockedShare) {
    Link own = path.get(0);
    Link link = start;
    Set<Link> visited = new HashSet<>();
    Cause cause = Cause.BANDWIDTH;
    while (visited.add(link)) {
      Lane lane = link.lane(laneIndex);
      boolean blocked = lane.blockedPs(nowPs) > blockedShare * activePs(link, laneIndex, nowPs);
      if (!blocked && lane.overflows <= OVERFLOW_SHARE * link.packets) {
        break;
      }
      if (link.network.credited && isShortOfCredits(lane, nowPs)) {
        cause = Cause.CREDITS;
      } else if (link.to instanceof HostPort) {
        cause = Cause.RECEIVER;
      } else if (lane.culprit != null) {
        link = lane.culprit;
      }
    }
    boolean onPath = path.contains(link);
    boolean shared =
        !onPath || link.wireBytes > MARGIN * own.wireBytes || link.lane(laneIndex).contended;
    return new Congestion(Reporter.load(link, nowPs), cause, link == own, onPath, shared);
  }

  private static long activePs(Link link, int laneIndex, long nowPs) {
    return link.busyPs(nowPs) + link.lane(laneIndex).blockedPs(nowPs);
  }

  private static boolean isShortOfCredits(Lane lane, long nowPs) {
    Link link = lane.link;
    double loopsPs =
        (double) link.packets * (link.cable.delayPs + link.flightPs) + link.busyPs(nowPs);
    return lane.heldPs < WAIT_SHARE * loopsPs;
  }
}

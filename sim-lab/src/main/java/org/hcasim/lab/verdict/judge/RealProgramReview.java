package org.hcasim.lab.verdict.judge;

import java.util.EnumSet;
import java.util.List;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.limits.RealProgramLimits;
import org.hcasim.lab.verdict.wording.RealProgramText;
import org.hcasim.lab.workload.meter.Meter;

/** The verdict on real programs. It is {@code unknown} if their traffic is too brief or broken. */
public final class RealProgramReview {
  /**
   * With fewer, a thread's share is that of the first posts, and a window has had no time to fill.
   */
  private static final int FEW_MESSAGES = 30;

  /** With pauses this long, no resource that only the programs use can count as the limit. */
  private static final double MUCH_PAUSED = 0.25;

  /** A thread that is taken up for this share of the time could hardly serve a wider window. */
  private static final double TAKEN_UP = 0.8;

  private RealProgramReview() {}

  /**
   * Judges the time until {@code untilPs}.
   *
   * @param pausedPs the time for which the programs left the adapters without requests
   * @param ownPs the most that one posting thread spent asleep, on the clock or in calls
   */
  public static Verdict judge(
      WorkloadJudge judge, Meter meter, long untilPs, long pausedPs, long ownPs) {
    Verdict verdict =
        judge.judge(
            new RealProgramLimits(meter.path(), judge.keys()), untilPs, meter.slowestMainFlow());
    Evidence limit = verdict.limit();
    if (limit.role() == Role.DEADLOCK || limit.role() == Role.RETRYING) {
      return verdict;
    }
    double spanPs = Math.max(1, untilPs - meter.measuredFromPs());
    double paused = pausedPs / spanPs;
    if (paused >= MUCH_PAUSED) {
      return unknown(verdict, RealProgramText.paused(paused));
    }
    boolean blamesProgram =
        EnumSet.of(Resource.CPU, Resource.RECEIVER, Resource.WINDOW, Resource.UNKNOWN)
            .contains(limit.resource());
    if (blamesProgram && meter.messages() < FEW_MESSAGES) {
      return unknown(verdict, RealProgramText.tooFew(meter.messages()));
    }
    double own = Math.min(1, ownPs / spanPs);
    return limit.resource() == Resource.WINDOW && own >= TAKEN_UP
        ? unknown(verdict, RealProgramText.takenUp(own))
        : verdict;
  }

  private static Verdict unknown(Verdict verdict, String cause) {
    return verdict.withLimit(
        new Evidence(
            Resource.UNKNOWN, Role.FALLBACK, verdict.limit().where(), 1, cause, List.of()));
  }
}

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

  /** A thread that waits this share of the time for the clock may be keeping a pace. */
  private static final double PACED = 0.2;

  private RealProgramReview() {}

  /**
   * Judges the time until {@code untilPs}.
   *
   * @param pausedPs the time for which the programs left the adapters without requests
   * @param ownPs the most that one posting thread spent asleep, on the clock or in calls
   * @param pacingPs the most that a thread which posts unasked waited for the clock
   */
  public static Verdict judge(
      WorkloadJudge judge, Meter meter, long untilPs, long pausedPs, long ownPs, long pacingPs) {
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
    double pacing = Math.min(1, pacingPs / spanPs);
    if (limit.resource() != Resource.WINDOW) {
      return verdict;
    } else if (own >= TAKEN_UP) {
      return unknown(verdict, RealProgramText.takenUp(own));
    }
    return pacing >= PACED ? unknown(verdict, RealProgramText.paced(pacing)) : verdict;
  }

  private static Verdict unknown(Verdict verdict, String cause) {
    return verdict.withLimit(
        new Evidence(
            Resource.UNKNOWN, Role.FALLBACK, verdict.limit().where(), 1, cause, List.of()));
  }
}

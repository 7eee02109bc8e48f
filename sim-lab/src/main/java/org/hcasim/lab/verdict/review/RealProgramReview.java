package org.hcasim.lab.verdict.review;

import java.util.EnumSet;
import java.util.List;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.Verdict;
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

  private RealProgramReview() {}

  /** {@code pausedPs} is the time for which the programs left the adapters without requests. */
  public static Verdict judge(WorkloadJudge judge, Meter meter, long untilPs, long pausedPs) {
    Verdict verdict = judge.judge(new RealProgramLimits(), untilPs, meter.slowestMainFlow());
    Evidence limit = verdict.limit();
    if (limit.role() == Role.DEADLOCK || limit.role() == Role.RETRYING) {
      return verdict;
    }
    double paused = (double) pausedPs / Math.max(1, untilPs - meter.measuredFromPs());
    if (paused >= MUCH_PAUSED) {
      return unknown(verdict, RealProgramText.paused(paused));
    }
    boolean blamesProgram =
        EnumSet.of(Resource.CPU, Resource.RECEIVER, Resource.WINDOW, Resource.UNKNOWN)
            .contains(limit.resource());
    return blamesProgram && meter.messages() < FEW_MESSAGES
        ? unknown(verdict, RealProgramText.tooFew(meter.messages()))
        : verdict;
  }

  private static Verdict unknown(Verdict verdict, String cause) {
    return verdict.withLimit(
        new Evidence(
            Resource.UNKNOWN, Role.FALLBACK, verdict.limit().where(), 1, cause, List.of()));
  }
}

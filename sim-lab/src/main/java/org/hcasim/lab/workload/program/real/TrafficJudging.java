package org.hcasim.lab.workload.program.real;

import static java.util.Objects.requireNonNull;

import org.hcasim.core.Timer;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.judge.RealProgramReview;
import org.hcasim.lab.verdict.judge.WorkloadJudge;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.program.Judging;
import org.jspecify.annotations.Nullable;

/**
 * Judges real programs on their traffic alone, from the first post to the last completion. Nobody
 * knows which completion is the last, and threads and other workloads go on adding to the totals
 * after it. So a verdict is taken soon after any completion that no other follows.
 */
final class TrafficJudging implements Judging {
  /** "Soon" is the time since the first post divided by this, which bounds the error of a share. */
  private static final int SOON_DIVISOR = 32;

  private final Meter meter;
  private final WorkloadJudge judge;
  private final Pauses pauses = new Pauses();
  private final OwnTimes ownTimes = new OwnTimes();
  private boolean hasPosted;
  private @Nullable Timer soon;
  private long completedPs;
  private long pausedUntilCompletedPs;
  private @Nullable Verdict untilCompleted;

  TrafficJudging(Meter meter, WorkloadJudge judge) {
    this.meter = meter;
    this.judge = judge;
  }

  @Override
  public void willPost(FlowMeter flow, long nowPs) {
    if (!hasPosted) {
      hasPosted = true;
      meter.startAt(nowPs);
      judge.endWarmUp();
    }
    pauses.posted(flow.source().view(), nowPs);
    ownTimes.posted(requireNonNull(flow.source().site().host().processor().running()), flow);
  }

  /** The thread has just waited this long for the clock. */
  void delayed(CpuThread thread, long durationPs) {
    ownTimes.delayed(thread, durationPs);
  }

  @Override
  public void completed(FlowMeter flow, long nowPs) {
    pauses.advanceTo(nowPs);
    pausedUntilCompletedPs = pauses.totalPs();
    completedPs = Math.max(completedPs, nowPs);
    untilCompleted = null;
    if (soon == null) {
      soon =
          Timer.observing(
              flow.source().site().host().scheduler(), () -> untilCompleted = judge(completedPs));
    }
    soon.startAt(completedPs + (completedPs - meter.measuredFromPs()) / SOON_DIVISOR);
  }

  @Override
  public boolean isIdle() {
    return !hasPosted;
  }

  @Override
  public Verdict verdict(long untilPs) {
    if (soon != null) {
      // Other workloads may go on, and this verdict is the last.
      soon.stop();
    }
    return untilCompleted != null && untilPs <= completedPs ? untilCompleted : judge(untilPs);
  }

  private Verdict judge(long untilPs) {
    return RealProgramReview.judge(
        judge,
        meter,
        untilPs,
        pausedUntilCompletedPs,
        ownTimes.longestPs(),
        ownTimes.longestPacingPs());
  }
}

package org.hcasim.lab.workload;

import java.util.function.BooleanSupplier;
import org.hcasim.core.Engine;
import org.hcasim.core.Time;
import org.hcasim.lab.verdict.Bottleneck;
import org.hcasim.lab.workload.meter.Meter;
import org.jspecify.annotations.Nullable;

/**
 * Takes the verdict on a failed workload when its traffic stops. What depended on the failed
 * request waits for ever, so such a workload has no end to be judged at, and other workloads go on
 * adding to the hardware's totals.
 */
final class FailedRest {
  /** The time between looks is the workload's age divided by this, which bounds a share's error. */
  private static final int LOOK_DIVISOR = 32;

  private final BuiltInWorkload workload;
  private final Engine engine;
  private final int rank;
  private final Meter meter;
  private final long startPs;
  private final BooleanSupplier isAtRest;
  private long firstFailurePs = Time.NEVER;
  private boolean isLooking;
  private long closedAtVerdict = -1;
  private @Nullable Bottleneck verdict;

  FailedRest(BuiltInWorkload workload, int rank, BooleanSupplier isAtRest) {
    this.engine = workload.cluster.engine();
    this.rank = rank;
    this.meter = workload.meter;
    this.startPs = workload.plan.spec().startPs();
    this.isAtRest = isAtRest;
    this.workload = workload;
  }

  /** Any host may call it. The looks start from the earliest failure, in any order of calls. */
  synchronized void failed(long timePs) {
    if (timePs < firstFailurePs) {
      firstFailurePs = timePs;
      engine.afterLookahead(timePs, rank, this::startLooking);
    }
  }

  /** Null unless the workload has failed, and its traffic has not gone on since the verdict. */
  @Nullable Bottleneck verdict() {
    return meter.closed() == closedAtVerdict && isAtRest.getAsBoolean() ? verdict : null;
  }

  private void startLooking() {
    if (!isLooking) {
      isLooking = true;
      look();
    }
  }

  private void look() {
    if (workload.isFinished()) {
      return;
    }
    long nowPs = engine.nowPs();
    if (meter.closed() != closedAtVerdict && isAtRest.getAsBoolean()) {
      closedAtVerdict = meter.closed();
      verdict =
          workload.judgeUntil(Math.min(nowPs, Math.max(firstFailurePs, meter.lastPolledPs())));
    }
    engine.at(nowPs + Math.max(Time.US, (nowPs - startPs) / LOOK_DIVISOR), this::look);
  }
}

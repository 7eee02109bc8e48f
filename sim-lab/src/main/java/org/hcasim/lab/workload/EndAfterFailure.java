package org.hcasim.lab.workload;

import org.hcasim.core.Engine;
import org.hcasim.core.Time;
import org.hcasim.lab.workload.exchange.Exchange;
import org.hcasim.lab.workload.exchange.Mesh;

/**
 * Ends a failed exchange once nothing of it moves. What depended on the failed request waits for
 * ever, so its count of unfinished work never reaches 0.
 */
final class EndAfterFailure {
  /** The time between looks is the workload's age divided by this, which bounds a share's error. */
  private static final int LOOK_DIVISOR = 32;

  private final Mesh mesh;
  private final Exchange exchange;
  private final Engine engine;
  private final int rank;
  private long firstFailurePs = Time.NEVER;
  private boolean isLooking;

  EndAfterFailure(Mesh mesh, Exchange exchange, int rank) {
    this.mesh = mesh;
    this.exchange = exchange;
    this.engine = mesh.cluster.engine();
    this.rank = rank;
  }

  /** Any host may call it. The looks start from the earliest failure, in any order of calls. */
  synchronized void failed(long timePs) {
    if (timePs < firstFailurePs) {
      firstFailurePs = timePs;
      engine.afterLookahead(timePs, rank, this::startLooking);
    }
  }

  /** Also for after the run, which may have run out of events between two looks. */
  void endIfAtRest() {
    if (firstFailurePs != Time.NEVER
        && mesh.end.timePs() == Time.NEVER
        && exchange.isIdle()
        && mesh.isAtRest()) {
      long endPs = Math.min(engine.nowPs(), Math.max(firstFailurePs, mesh.lastTurnPs()));
      mesh.meter.abandon(endPs);
      mesh.end.abandon(endPs);
    }
  }

  private void startLooking() {
    if (!isLooking) {
      isLooking = true;
      look();
    }
  }

  private void look() {
    endIfAtRest();
    if (mesh.end.timePs() == Time.NEVER) {
      long nowPs = engine.nowPs();
      long agePs = nowPs - mesh.spec.startPs();
      engine.at(nowPs + Math.max(Time.US, agePs / LOOK_DIVISOR), this::look);
    }
  }
}

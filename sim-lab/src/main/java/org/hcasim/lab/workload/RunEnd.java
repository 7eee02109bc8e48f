package org.hcasim.lab.workload;

import java.util.Collection;
import org.hcasim.core.Engine;
import org.hcasim.core.Time;
import org.hcasim.hca.device.Device;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.meter.Workload;

/**
 * Stops the engine once the workloads have finished and their packets have landed, or cannot go on.
 */
final class RunEnd {
  /** After the last workload, how often to see whether its last packets have landed. */
  private static final long SETTLING_PS = 20 * Time.US;

  private final Cluster cluster;
  private final Engine engine;
  private final Collection<Workload> workloads;

  private boolean givenUp;

  /** {@code workloads} is a view, to which more may be added before the run. */
  RunEnd(Cluster cluster, Collection<Workload> workloads) {
    this.cluster = cluster;
    this.engine = cluster.engine();
    this.workloads = workloads;
  }

  boolean allFinished() {
    return workloads.stream().allMatch(Workload::isFinished);
  }

  /** After the run: whether more time would not have let an unfinished workload go on. */
  boolean isStuck() {
    return givenUp || engine.ranDry();
  }

  /** With verify_data the run goes on until no event is left, so that every message is checked. */
  void oneFinished() {
    if (!cluster.verifyData() && allFinished()) {
      long endPs = workloads.stream().mapToLong(Workload::endPs).max().orElseThrow();
      engine.at(Math.max(engine.nowPs(), endPs + SETTLING_PS), this::settle);
    }
  }

  void giveUp() {
    givenUp = true;
    engine.stop();
  }

  /** Only a late fault or timer keeps a run going until now, or packets that nobody waits for. */
  private void settle() {
    if (Device.isMovingData(engine)) {
      engine.at(engine.nowPs() + SETTLING_PS, this::settle);
    } else {
      engine.stop();
    }
  }
}

package org.hcasim.lab.workload.meter;

import java.util.concurrent.atomic.AtomicLong;
import org.hcasim.core.Engine;
import org.hcasim.core.Time;

/**
 * Counts a workload's unfinished flows or tasks, on all its hosts. One lookahead after the last has
 * finished, a control action announces the end. It does not if the run is over by then.
 */
public final class WorkloadEnd {
  private final Engine engine;
  private final int rank;
  private final Runnable onAnnounced;
  private final AtomicLong unfinished = new AtomicLong();
  private final AtomicLong latestPs = new AtomicLong();
  private long abandonedPs = Time.NEVER;
  private boolean announced;

  /** The workload's number orders ends of equal time. */
  public WorkloadEnd(Engine engine, int number, Runnable onAnnounced) {
    this.engine = engine;
    this.rank = number;
    this.onAnnounced = onAnnounced;
  }

  /** Counts more flows or tasks in, before they run. */
  public void expect(long count) {
    unfinished.addAndGet(count);
  }

  /** One has finished. {@code nowPs} is its scheduler's time, not its CPU thread's. */
  public void finishOne(long nowPs) {
    latestPs.accumulateAndGet(nowPs, Math::max);
    if (unfinished.decrementAndGet() == 0) {
      engine.afterLookahead(latestPs.get(), rank, this::announce);
    }
  }

  /** In a control action: ends it at this time, since what is unfinished will never finish. */
  public void abandon(long timePs) {
    abandonedPs = timePs;
    announce();
  }

  public boolean isAbandoned() {
    return abandonedPs != Time.NEVER;
  }

  /** What a host may know in mid-run: the answer changes only while all partitions are stopped. */
  public boolean isAnnounced() {
    return announced;
  }

  /** When the last one finished, or {@link Time#NEVER}. Only for control actions and results. */
  public long timePs() {
    return unfinished.get() == 0 ? latestPs.get() : abandonedPs;
  }

  private void announce() {
    announced = true;
    onAnnounced.run();
  }
}

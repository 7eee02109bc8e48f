package org.hcasim.core;

import java.util.function.LongConsumer;

/**
 * A deadline that can be moved or withdrawn. Moving it later, or stopping it, is a store: the event
 * already queued finds out when it fires. A stopped timer does not keep a run going.
 */
public final class Timer {
  private final Scheduler scheduler;
  private final Runnable onExpiry;
  private final LongConsumer onTick = this::tick;
  private final int rank;

  /** What it adds to the scheduler's work while it runs: 1, or 0 if it only observes. */
  private final int weight;

  private long deadlinePs = Time.NEVER;
  private long tickPs = Time.NEVER;
  private long tickNumber;

  public Timer(Scheduler scheduler, Runnable onExpiry) {
    this(scheduler, onExpiry, Event.LOCAL);
  }

  /** A timer that a {@link Signal} may start. Its rank is as in {@link Scheduler#send}. */
  public Timer(Scheduler scheduler, Runnable onExpiry, int rank) {
    this(scheduler, onExpiry, rank, 1);
  }

  private Timer(Scheduler scheduler, Runnable onExpiry, int rank, int weight) {
    this.scheduler = scheduler;
    this.onExpiry = onExpiry;
    this.rank = rank;
    this.weight = weight;
  }

  /** A timer for an observer. It expires only if other events keep the run going until then. */
  public static Timer observing(Scheduler scheduler, Runnable onExpiry) {
    return new Timer(scheduler, onExpiry, Event.LOCAL, 0);
  }

  public boolean isRunning() {
    return deadlinePs != Time.NEVER;
  }

  /** Sets the deadline, in place of any other. */
  public void startAt(long timePs) {
    if (!isRunning()) {
      scheduler.liveEvents += weight;
    }
    deadlinePs = timePs;
    if (timePs < tickPs) {
      queueTick();
    }
  }

  public void stop() {
    if (isRunning()) {
      scheduler.liveEvents -= weight;
      deadlinePs = Time.NEVER;
    }
  }

  private void queueTick() {
    tickPs = deadlinePs;
    scheduler.schedule(onTick, ++tickNumber, tickPs, rank);
    scheduler.liveEvents--;
  }

  private void tick(long number) {
    scheduler.liveEvents++;
    if (number != tickNumber) {
      return;
    }
    tickPs = Time.NEVER;
    if (deadlinePs == scheduler.nowPs()) {
      stop();
      onExpiry.run();
    } else if (isRunning()) {
      queueTick();
    }
  }
}

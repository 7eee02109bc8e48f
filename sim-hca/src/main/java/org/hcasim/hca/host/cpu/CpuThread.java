package org.hcasim.hca.host.cpu;

import java.util.HashSet;
import java.util.Set;
import org.hcasim.core.Event;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.core.Timer;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.Task;

/**
 * A simulated thread, which has a core to itself. Each step is one scheduler event, and waiting
 * needs none.
 */
public final class CpuThread extends Event implements Cpu, Wakeable {
  private static final int ACTIVITIES = CpuActivity.values().length;
  private static final int MAX_FREE_STEPS = 50_000_000;

  private final Scheduler scheduler;
  private final Processor processor;
  private final Task task;
  private final Timer alarm;
  private final long[] spentPs = new long[ACTIVITIES];
  private final Set<Long> watchedPages = new HashSet<>();

  private Task.Next state = Task.Next.AGAIN;
  private long clockPs;
  private long alarmPs = Time.NEVER;
  private long lastMmioArrivalPs;
  private int freeSteps;
  // Changes since the thread last waited, which it may not have seen yet.
  private boolean memoryChanged;
  private boolean interrupted;

  CpuThread(Scheduler scheduler, Processor processor, Task task) {
    this.scheduler = scheduler;
    this.processor = processor;
    this.task = task;
    this.alarm = new Timer(scheduler, () -> resumeAt(Math.max(clockPs, scheduler.nowPs())));
  }

  @Override
  public long nowPs() {
    return clockPs;
  }

  @Override
  public void spend(long durationPs) {
    if (durationPs < 0) {
      throw new IllegalArgumentException("a thread cannot spend " + durationPs + " ps");
    }
    spend(CpuActivity.APPLICATION, durationPs);
  }

  @Override
  public void wakeAt(long timePs) {
    alarmPs = Math.min(alarmPs, timePs);
  }

  @Override
  public void watch(long address) {
    if (watchedPages.add(address & -HostMemory.QUEUE_ALIGNMENT)) {
      processor.memory().watch(address, 1, this::notice);
    }
  }

  @Override
  public void wake(Cpu other) {
    if (!(other instanceof Wakeable wakeable)) {
      throw new IllegalArgumentException("only the Cpu that a task's step was given can be woken");
    }
    CpuThread thread = wakeable.thread();
    thread.scheduler.schedule(unused -> thread.interrupt(), 0, clockPs);
  }

  @Override
  public CpuThread thread() {
    return this;
  }

  /** AGAIN while the thread runs, SPIN or BLOCK while it waits, and DONE once it has ended. */
  public Task.Next state() {
    return state;
  }

  @SuppressWarnings("EnumOrdinal")
  public long spentPs(CpuActivity activity) {
    return spentPs[activity.ordinal()];
  }

  /**
   * Reports that something the thread polls has changed. A spinning thread sees it at its next
   * poll.
   */
  public void notice() {
    if (state != Task.Next.SPIN) {
      memoryChanged = true;
      return;
    }
    long turnPs = processor.spec().pollCostPs();
    long spunPs = Math.max(0, scheduler.nowPs() - clockPs);
    resumeAt(clockPs + Bytes.roundUp(spunPs, turnPs) + processor.noisePs());
  }

  /** Reports an event that the thread asked for. A sleeping thread runs after the wake-up time. */
  public void interrupt() {
    if (state != Task.Next.BLOCK) {
      interrupted = true;
      notice();
      return;
    }
    clockPs = Math.max(clockPs, scheduler.nowPs());
    spend(CpuActivity.WAKEUP, processor.spec().wakeupPs());
    resumeAt(clockPs + processor.noisePs());
  }

  long orderMmio(long arrivalPs) {
    lastMmioArrivalPs = Math.max(lastMmioArrivalPs, arrivalPs);
    return lastMmioArrivalPs;
  }

  @SuppressWarnings("EnumOrdinal")
  void spend(CpuActivity activity, long durationPs) {
    clockPs += durationPs;
    spentPs[activity.ordinal()] += durationPs;
  }

  @Override
  protected void fire() {
    long startPs = scheduler.nowPs();
    long resumePs = processor.resumePs(startPs);
    if (startPs < resumePs) {
      if (resumePs != Time.NEVER) {
        scheduler.schedule(this, resumePs);
      }
      return;
    }
    freeSteps = startPs == clockPs ? freeSteps : 0;
    clockPs = startPs;
    alarmPs = Time.NEVER;
    processor.enter(this);
    Task.Next next = task.step(this);
    processor.leave(startPs, clockPs);
    freeSteps = clockPs == startPs ? freeSteps + 1 : 0;
    if (freeSteps > MAX_FREE_STEPS) {
      throw new IllegalStateException(
          "a task loops without spending time; return SPIN or BLOCK to wait");
    }
    proceed(next);
  }

  private void proceed(Task.Next next) {
    if (next == Task.Next.AGAIN) {
      scheduler.schedule(this, clockPs);
    } else if (next == Task.Next.SPIN && memoryChanged) {
      memoryChanged = false;
      scheduler.schedule(this, clockPs);
    } else if (next == Task.Next.BLOCK && interrupted) {
      interrupted = false;
      scheduler.schedule(this, clockPs);
    } else {
      state = next;
      if (next != Task.Next.DONE && alarmPs != Time.NEVER) {
        alarm.startAt(Math.max(alarmPs, clockPs));
      }
    }
  }

  private void resumeAt(long timePs) {
    alarm.stop();
    state = Task.Next.AGAIN;
    scheduler.schedule(this, timePs);
  }
}

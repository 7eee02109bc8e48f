package org.hcasim.lab.workload.meter;

import org.hcasim.core.Time;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.host.cpu.Wakeable;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.Task;

/** A task on its thread, watched closely enough to tell whether it will ever act by itself. */
public final class Worker implements Cpu, Wakeable {
  private final Processor processor;
  private final Task task;
  private final CpuThread thread;
  private long steps;
  private boolean hasAlarm;

  public Worker(Processor processor, Task task, long startPs) {
    this.processor = processor;
    this.task = task;
    this.thread = processor.start(cpu -> step(), startPs);
  }

  @Override
  public CpuThread thread() {
    return thread;
  }

  public long steps() {
    return steps;
  }

  public boolean isStoppedForEver() {
    return processor.frozenUntilPs() == Time.NEVER;
  }

  /** Whether only a completion or another thread can make it take another step. */
  public boolean isDormant() {
    return isStoppedForEver()
        || thread.state() == Task.Next.DONE
        || (thread.state() != Task.Next.AGAIN && !hasAlarm);
  }

  /** Tells it that another thread has given it work. */
  public void wake() {
    if (thread.state() == Task.Next.BLOCK) {
      thread.interrupt();
    } else {
      thread.notice();
    }
  }

  @Override
  public void wake(Cpu other) {
    thread.wake(other);
  }

  @Override
  public long nowPs() {
    return thread.nowPs();
  }

  @Override
  public void spend(long durationPs) {
    thread.spend(durationPs);
  }

  @Override
  public void wakeAt(long timePs) {
    hasAlarm |= timePs != Time.NEVER;
    thread.wakeAt(timePs);
  }

  @Override
  public void watch(long address) {
    thread.watch(address);
  }

  private Task.Next step() {
    steps++;
    hasAlarm = false;
    return task.step(this);
  }
}

package org.hcasim.hca.host.cpu;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.hcasim.core.Event;
import org.hcasim.core.Pool;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.core.TraceSink;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.host.Jitter;
import org.hcasim.hca.verbs.Task;
import org.jspecify.annotations.Nullable;

/**
 * A host's CPU and its threads. Drivers charge CPU time here, and it goes to the running thread.
 * During set-up no thread is running: charges are then ignored, and stores take effect at once.
 */
public final class Processor {
  private final Scheduler scheduler;
  private final HostMemory memory;
  private final CpuSpec spec;
  private final String hostName;
  private final @Nullable TraceSink trace;
  private final long doorbellPs;
  private final List<CpuThread> threads = new ArrayList<>();

  private final List<LongConsumer> publishListeners = new ArrayList<>();
  private final Pool<DelayedStore> delayedStores = new Pool<>(DelayedStore::new);

  private @Nullable CpuThread running;
  private @Nullable Jitter jitter;
  private long frozenUntilPs;
  private boolean beforeRun;

  public Processor(
      Scheduler scheduler,
      HostMemory memory,
      CpuSpec spec,
      String hostName,
      @Nullable TraceSink trace) {
    this.scheduler = scheduler;
    this.memory = memory;
    this.spec = spec;
    this.hostName = hostName;
    this.trace = trace;
    this.doorbellPs = Time.round(spec.postCostPs() * spec.doorbellShare());
  }

  public CpuThread start(Task task, long startPs) {
    CpuThread thread = new CpuThread(scheduler, this, task);
    threads.add(thread);
    scheduler.schedule(thread, startPs);
    return thread;
  }

  /** Stops all threads until {@code timePs}, which may be {@link Time#NEVER}. */
  public void freezeUntil(long timePs) {
    frozenUntilPs = Math.max(frozenUntilPs, timePs);
  }

  public long frozenUntilPs() {
    return frozenUntilPs;
  }

  public void disturbWith(Jitter hostJitter) {
    jitter = hostJitter;
  }

  /** When a thread that is ready now can run. */
  long resumePs(long nowPs) {
    return jitter == null ? frozenUntilPs : Math.max(frozenUntilPs, jitter.resumePs(nowPs));
  }

  /** How much later a waiting thread sees what it waited for. */
  long noisePs() {
    return jitter == null ? 0 : jitter.noisePs(scheduler.nowPs());
  }

  /**
   * Runs set-up work as if it had ended before the run, so that its doorbells use none of the run's
   * bus time.
   */
  public void beforeRun(Runnable setUp) {
    beforeRun = true;
    try {
      setUp.run();
    } finally {
      beforeRun = false;
    }
  }

  public boolean isBeforeRun() {
    return beforeRun;
  }

  CpuSpec spec() {
    return spec;
  }

  public @Nullable CpuThread running() {
    return running;
  }

  /** The running thread's time, or the scheduler's if no thread is running. */
  public long nowPs() {
    return running == null ? scheduler.nowPs() : running.nowPs();
  }

  /** Charges for writing one send WQE. */
  public void chargeSendRequest() {
    charge(CpuActivity.POST, spec.postCostPs() - doorbellPs);
  }

  public void chargeReceiveRequest() {
    charge(CpuActivity.POST_RECEIVE, spec.receivePostCostPs());
  }

  /**
   * Charges for the barriers and the store of one doorbell. Call it before the store, which takes
   * effect at the end of that time.
   */
  public void chargeDoorbell() {
    charge(CpuActivity.DOORBELL, doorbellPs);
  }

  /** Charges for waking from a sleep that was not {@link Task.Next#BLOCK}. */
  public void chargeWakeup() {
    charge(CpuActivity.WAKEUP, spec.wakeupPs() + noisePs());
  }

  public void chargeCopy(long bytes) {
    charge(CpuActivity.COPY, (bytes * spec.copyCostPs()) >> 6);
  }

  public void chargePoll(int completions) {
    charge(
        completions > 0 ? CpuActivity.POLL : CpuActivity.EMPTY_POLL,
        spec.pollCostPs() * (1 + Math.max(0, completions)));
  }

  /** Charges for one poll call that returns no completion, and for its scan of the CQ. */
  public void chargePeek(long scanPs, boolean foundAny) {
    charge(foundAny ? CpuActivity.POLL : CpuActivity.EMPTY_POLL, spec.pollCostPs() + scanPs);
  }

  /** Waits for the lock. It costs nothing unless another thread held it last. */
  public void lock(SpinLock lock) {
    CpuThread thread = running;
    if (thread != null && lock.lastHolder != thread) {
      if (lock.lastHolder != null) {
        long waitPs = Math.max(0, lock.freePs - thread.nowPs());
        thread.spend(CpuActivity.LOCK, waitPs + spec.lockHandoffPs());
      }
      lock.lastHolder = thread;
    }
  }

  public void unlock(SpinLock lock) {
    lock.freePs = nowPs();
  }

  /**
   * Stores a big-endian word at the thread's current time, which is later than the start of its
   * step. This is for doorbell records: the adapter reads them without a doorbell, and would see an
   * ordinary store too early.
   */
  public void publishInt(long address, int value) {
    if (running == null) {
      publish(address, value);
      return;
    }
    DelayedStore store = delayedStores.take();
    store.address = address;
    store.value = value;
    scheduler.schedule(store, running.nowPs());
  }

  /**
   * Calls {@code listener} with the address of each {@link #publishInt}. This replaces an adapter's
   * polling of doorbell records.
   */
  public void onPublish(LongConsumer listener) {
    publishListeners.add(listener);
  }

  /**
   * Keeps a thread's MMIO stores in order: returns {@code arrivalPs}, or the arrival of its
   * previous store if that is later.
   */
  public long orderMmio(long arrivalPs) {
    return running == null ? arrivalPs : running.orderMmio(arrivalPs);
  }

  /** When the running thread's latest store to a device arrives. */
  public long lastMmioArrivalPs() {
    return orderMmio(scheduler.nowPs());
  }

  private void publish(long address, int value) {
    memory.writeInt(address, value);
    for (int i = 0; i < publishListeners.size(); i++) {
      publishListeners.get(i).accept(address);
    }
  }

  HostMemory memory() {
    return memory;
  }

  void enter(CpuThread thread) {
    running = thread;
  }

  void leave(long startPs, long endPs) {
    if (trace != null && endPs > startPs) {
      trace.span(
          hostName,
          "cpu " + threads.indexOf(running),
          "busy",
          startPs,
          endPs,
          TraceSink.NO_REQUEST);
    }
    running = null;
  }

  private void charge(CpuActivity activity, long durationPs) {
    if (running != null) {
      running.spend(activity, durationPs);
    }
  }

  private final class DelayedStore extends Event {
    private long address;
    private int value;

    @Override
    protected void fire() {
      publish(address, value);
      delayedStores.give(this);
    }
  }
}

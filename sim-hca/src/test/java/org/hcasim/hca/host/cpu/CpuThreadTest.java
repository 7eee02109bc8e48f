package org.hcasim.hca.host.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.core.Time.NS;
import static org.hcasim.core.Time.US;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Scheduler;
import org.hcasim.core.param.Params;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.Task;
import org.junit.jupiter.api.Test;

class CpuThreadTest {
  private final Scheduler scheduler = new Scheduler();
  private final HostMemory memory = new HostMemory(4096);
  private final Processor processor =
      new Processor(
          scheduler,
          memory,
          Params.bind(
              CpuSpec.class,
              "{\"poll_cost\":\"20ns\",\"wakeup\":\"3us\",\"lock_handoff\":\"100ns\"}"),
          "host",
          null);
  private final List<Long> stepsPs = new ArrayList<>();

  private CpuThread waitOnce(Task.Next how) {
    return processor.start(
        cpu -> {
          stepsPs.add(cpu.nowPs());
          return stepsPs.size() == 1 ? how : Task.Next.DONE;
        },
        0);
  }

  @Test
  void aSpinnerCostsNoEventsAndWakesAtItsNextTurn() {
    CpuThread thread = waitOnce(Task.Next.SPIN);
    scheduler.schedule(unused -> thread.notice(), 0, 1_000 * US + 1);
    scheduler.run();
    assertThat(stepsPs).containsExactly(0L, 1_000 * US + 20 * NS);
    assertThat(scheduler.firedEvents()).isEqualTo(3);
  }

  @Test
  void aSleeperIgnoresMemoryAndPaysToWake() {
    CpuThread thread = waitOnce(Task.Next.BLOCK);
    scheduler.schedule(unused -> thread.notice(), 0, US);
    scheduler.schedule(unused -> thread.interrupt(), 0, 5 * US);
    scheduler.run();
    assertThat(stepsPs).containsExactly(0L, 8 * US);
  }

  @Test
  void aRecordIsStoredAtTheEndOfWhatItCost() {
    processor.start(
        cpu -> {
          cpu.spend(50 * NS);
          processor.publishInt(4096, 7);
          return Task.Next.DONE;
        },
        0);
    scheduler.runUntil(50 * NS - 1);
    assertThat(memory.readInt(4096)).isZero();
    scheduler.runUntil(50 * NS);
    assertThat(memory.readInt(4096)).isEqualTo(7);
  }

  @Test
  void threadsTakeALockInTurnAndPayToHandItOver() {
    SpinLock lock = new SpinLock();
    for (int i = 0; i < 3; i++) {
      processor.start(
          cpu -> {
            processor.lock(lock);
            cpu.spend(40 * NS);
            processor.unlock(lock);
            stepsPs.add(cpu.nowPs());
            return Task.Next.DONE;
          },
          0);
    }
    scheduler.run();
    assertThat(stepsPs).containsExactly(40 * NS, 180 * NS, 320 * NS);
  }
}

package org.hcasim.hca.host.cpu;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The threads that poll or wait for one source of events, such as a CQ. */
public final class Waiters {
  private CpuThread[] threads = new CpuThread[0];

  /** Adds a thread unless it is already listed. Set-up code runs on no thread, and passes null. */
  public void add(@Nullable CpuThread thread) {
    if (thread == null) {
      return;
    }
    for (CpuThread known : threads) {
      if (known == thread) {
        return;
      }
    }
    threads = Arrays.copyOf(threads, threads.length + 1);
    threads[threads.length - 1] = thread;
  }

  public void noticeAll() {
    for (CpuThread thread : threads) {
      thread.notice();
    }
  }

  public void interruptAll() {
    for (CpuThread thread : threads) {
      thread.interrupt();
    }
  }
}

package org.hcasim.hca.host;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The threads that poll, or wait for, one thing. */
public final class Waiters {
  private CpuThread[] threads = new CpuThread[0];

  /** Adds a thread if it is new. Set-up code, which has none, passes null. */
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

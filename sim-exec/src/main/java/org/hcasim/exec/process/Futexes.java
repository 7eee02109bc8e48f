package org.hcasim.exec.process;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The threads that wait on futexes, in the order in which they came. */
final class Futexes {
  private record Futex(long address, boolean isShared) {}

  private final Map<RealThread, Futex> waiters = new LinkedHashMap<>();

  void enter(RealThread thread, long address, boolean isShared) {
    waiters.put(thread, new Futex(address, isShared));
  }

  /** Returns whether the thread was still waiting. */
  boolean leave(RealThread thread) {
    return waiters.remove(thread) != null;
  }

  /**
   * Wakes up to {@code most} of the process's waiters at this address, and returns their number.
   * Another process may have a shared futex at any address, so its waiters look at theirs again.
   */
  int wake(RealProcess process, long address, boolean isShared, int most) {
    int woken = 0;
    for (Iterator<Map.Entry<RealThread, Futex>> all = waiters.entrySet().iterator();
        all.hasNext(); ) {
      Map.Entry<RealThread, Futex> waiter = all.next();
      RealThread thread = waiter.getKey();
      Futex futex = waiter.getValue();
      if (thread.process == process && futex.address == address && woken < most) {
        all.remove();
        thread.tell(CallWait.FUTEX_WAKE);
        woken++;
      } else if (thread.process != process && isShared && futex.isShared) {
        thread.tell(CallWait.SIGNAL);
      }
    }
    return woken;
  }
}

package org.hcasim.lab.workload.program.real;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.hcasim.hca.host.cpu.CpuActivity;
import org.hcasim.hca.host.cpu.CpuThread;

/**
 * The time for which each posting thread could not take up another request: it slept, looped on the
 * clock or was in a call. A program sleeps or loops to stand for its own work, or to pace itself.
 */
final class OwnTimes {
  /**
   * A thread's time is this plus {@link #workPs}, so it starts as minus the work before its first
   * post.
   */
  private final Map<CpuThread, Long> offsetsPs = new HashMap<>();

  void posted(CpuThread thread) {
    offsetsPs.computeIfAbsent(thread, first -> -workPs(first));
  }

  void delayed(CpuThread thread, long durationPs) {
    offsetsPs.computeIfPresent(thread, (same, offsetPs) -> offsetPs + durationPs);
  }

  long longestPs() {
    return offsetsPs.entrySet().stream()
        .mapToLong(each -> each.getValue() + workPs(each.getKey()))
        .max()
        .orElse(0);
  }

  private static long workPs(CpuThread thread) {
    return Stream.of(CpuActivity.values())
        .filter(CpuActivity::isWork)
        .mapToLong(thread::spentPs)
        .sum();
  }
}

package org.hcasim.lab.workload.program.real;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.hca.host.cpu.CpuActivity;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.lab.workload.meter.FlowMeter;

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

  /**
   * The delays of the threads that post before their peers do. Those of a thread that answers are
   * its work on each call, which more calls in flight can overlap with the network's time.
   */
  private final Map<CpuThread, Long> pacingPs = new HashMap<>();

  private final Set<QpView> postedOn = new HashSet<>();

  void posted(CpuThread thread, FlowMeter flow) {
    if (!offsetsPs.containsKey(thread) && !postedOn.contains(flow.target().view())) {
      pacingPs.put(thread, 0L);
    }
    postedOn.add(flow.source().view());
    offsetsPs.computeIfAbsent(thread, first -> -workPs(first));
  }

  void delayed(CpuThread thread, long durationPs) {
    offsetsPs.computeIfPresent(thread, (same, offsetPs) -> offsetPs + durationPs);
    pacingPs.computeIfPresent(thread, (same, totalPs) -> totalPs + durationPs);
  }

  long longestPacingPs() {
    return pacingPs.values().stream().max(Long::compare).orElse(0L);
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

package org.hcasim.lab.run;

import java.util.Map;
import org.hcasim.lab.cluster.Heap;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.workload.kind.Participants;
import org.hcasim.lab.workload.spec.Pattern;
import org.hcasim.lab.workload.spec.QpSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/**
 * The heap that a scenario takes, estimated before anything is built.
 *
 * @param senders hosts that send, counted once for each workload
 * @param connections flows that have QPs of their own
 */
record HeapNeed(long adapters, long senders, long connections) {
  private static final int KIB_SHIFT = 10;
  private static final int MIB_SHIFT = 20;
  private static final long JVM_MIB = 64;

  static HeapNeed of(Scenario scenario) {
    Map<String, Integer> sizes = scenario.spec().groupSizes();
    long adapters =
        scenario.spec().hosts().values().stream()
            .mapToLong(group -> (long) group.count() * group.adaptersPerHost())
            .sum();
    long senders = 0;
    long connections = 0;
    for (WorkloadSpec workload : scenario.spec().workloads().values()) {
      if (workload.from() != null && workload.trace() == null) {
        long hosts = workload.from().indices(sizes).size();
        long toThemselves = workload.pattern() == Pattern.ALL_TO_ALL ? hosts * workload.qps() : 0;
        senders += hosts;
        if (workload.qp().type() != QpSpec.Type.UD) {
          connections +=
              Participants.countFlows(workload, sizes, Participants.MAX_FLOWS) - toThemselves;
        }
      }
    }
    return new HeapNeed(adapters, senders, connections);
  }

  /**
   * A lower bound: less than any family was measured to need at depth 1, so nothing that fits is
   * refused.
   */
  private long leastMib() {
    return (3 * adapters + 5 * senders + 3 * connections) >> KIB_SHIFT;
  }

  /** With room for full queues and for the garbage collector. */
  private long usualMib() {
    return JVM_MIB + ((6 * adapters + 32 * senders + 16 * connections) >> KIB_SHIFT);
  }

  /** Refuses a scenario that cannot fit. */
  void check() {
    if (leastMib() > heapMib()) {
      throw tooSmall("needs at least " + leastMib() + " MB of heap, and has " + heapMib());
    }
  }

  /** For a scenario that passed {@link #check} and filled the heap all the same. */
  HeapTooSmallError ranOut() {
    return tooSmall("needs more than its heap of " + heapMib() + " MB");
  }

  private HeapTooSmallError tooSmall(String need) {
    return new HeapTooSmallError(
        "out of memory: this scenario "
            + need
            + ". Try HCASIM_JAVA_OPTS=-Xmx"
            + Math.max(usualMib(), 2 * heapMib())
            + "m, or simulate fewer hosts or QPs.");
  }

  private static long heapMib() {
    return Heap.maxBytes() >> MIB_SHIFT;
  }
}

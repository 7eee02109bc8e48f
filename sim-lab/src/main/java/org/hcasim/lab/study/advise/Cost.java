package org.hcasim.lab.study.advise;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.hcasim.core.param.Unit;
import org.hcasim.core.stat.StatUnit;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.verdict.ScenarioKeys;

/**
 * Something that a change made worse.
 *
 * @param what a path of the result, or the name of a kind of memory
 */
public record Cost(String what, StatUnit unit, double before, double after) {
  private static final double NOTABLE = 0.05;

  /** A queue of a few packets is no cost. */
  private static final long NOTABLE_QUEUE_BYTES = 64 << 10;

  /** Of a scenario with many workloads, those that lose most are named. */
  private static final int OTHER_WORKLOADS = 3;

  /** Everything but the goal that got notably worse. */
  static List<Cost> between(Result before, Result after, Aim aim) {
    String name = aim.workload();
    List<Cost> costs = new ArrayList<>();
    Stream.of(aim.isLowered() ? "gbps" : "latency_ns.p50", "latency_ns.p99")
        .map(field -> Metric.of(name, field))
        .filter(metric -> !metric.equals(aim.metric()))
        .forEach(metric -> costs.add(of(metric, before, after)));
    // NCCL sizes its own buffers, whatever depth says.
    if (aim.collectiveIn(before) == null) {
      costs.addAll(ofBuffers(before, after, name));
    }
    Cost queue = of(new Metric("fabric.deepest_queue_bytes"), before, after);
    if (queue.after >= NOTABLE_QUEUE_BYTES) {
      costs.add(queue);
    }
    costs.add(of(new Metric("fabric.counters.drops"), before, after));
    costs.add(of(Metric.of(name, "dropped"), before, after));
    before.fields().workloads().keySet().stream()
        .filter(other -> !other.equals(name))
        .map(other -> of(Metric.of(other, "gbps"), before, after))
        .filter(Cost::isNotable)
        .sorted(Comparator.comparingDouble(cost -> cost.after / cost.before))
        .limit(OTHER_WORKLOADS)
        .forEach(costs::add);
    return costs.stream().filter(Cost::isNotable).toList();
  }

  private static List<Cost> ofBuffers(Result before, Result after, String name) {
    return List.of(
        new Cost("send buffers", StatUnit.BYTES, sendBytes(before, name), sendBytes(after, name)),
        new Cost(
            "buffers of a receive queue",
            StatUnit.BYTES,
            receiveBytes(before, name),
            receiveBytes(after, name)));
  }

  private static Cost of(Metric metric, Result before, Result after) {
    return new Cost(metric.path(), metric.unit(), metric.in(before), metric.in(after));
  }

  private boolean isNotable() {
    return unit == StatUnit.GBPS ? after < (1 - NOTABLE) * before : after > (1 + NOTABLE) * before;
  }

  /** What a program needs to give each message in flight a buffer of the mean size. */
  private static double sendBytes(Result result, String name) {
    WorkloadResult workload = requireNonNull(result.fields().workloads().get(name));
    return workload.flows().count() * meanBytes(workload) * key(result, name, "depth");
  }

  private static double receiveBytes(Result result, String name) {
    WorkloadResult workload = requireNonNull(result.fields().workloads().get(name));
    boolean receives = !Double.isNaN(Metric.of(name, "received").in(result));
    return receives ? meanBytes(workload) * key(result, name, "receiver.depth") : 0;
  }

  private static double meanBytes(WorkloadResult workload) {
    return Math.rint((double) workload.bytes() / workload.messages());
  }

  private static long key(Result result, String name, String key) {
    return new ScenarioKeys(result.fields()::scenario)
        .amount("workloads." + name + "." + key, Unit.NONE);
  }
}

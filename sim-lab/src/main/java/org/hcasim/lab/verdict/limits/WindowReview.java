package org.hcasim.lab.verdict.limits;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.function.Function;
import org.hcasim.core.Format;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Remedy.Kind;
import org.hcasim.lab.verdict.WorkloadLimits.Limit;
import org.hcasim.lab.verdict.review.QueueFacts;
import org.hcasim.lab.workload.kind.ExchangeKind;
import org.hcasim.lab.workload.kind.Pair;
import org.hcasim.lab.workload.kind.RingKind;
import org.hcasim.lab.workload.meter.FlowMeter;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.QpSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Sizes;

/** Finds the keys that bound a workload's messages in flight. */
record WindowReview(
    Adjustments adjustments,
    Plan plan,
    WorkloadSpec spec,
    Meter meter,
    QueueFacts queues,
    long nowPs,
    boolean finished) {

  private static final int LONGER_RUN = 8;

  Limit limit(int growth) {
    int depth = queues.usableDepth();
    if (nowPs < spec.startPs()) {
      return new Limit(
          "the run ended before " + meter.path() + ".start",
          Remedy.list(Remedy.inWords(Kind.MEASUREMENT, "raise time_limit")));
    }
    if (meter.messages() == 0 && meter.closed() > 0 && meter.failures().isEmpty()) {
      return new Limit(
          "all completed within the warm-up",
          Remedy.list(
              keys().change("warmup", Unit.TIME, spec.warmupPs(), 0).remedy(Kind.MEASUREMENT)));
    }
    boolean signalsWhatItAwaits = plan.kind() instanceof ExchangeKind;
    if (!signalsWhatItAwaits && (spec.signalEvery() == 0 || spec.signalEvery() > depth)) {
      String holder = depth < spec.depth() ? "the send queue holds" : "depth allows";
      return new Limit(
          spec.signalEvery() == 0
              ? "no request is signalled"
              : "signal_every is above the %s that %s"
                  .formatted(Format.count(depth, "message"), holder),
          Remedy.list(
              keys().count("signal_every", spec.signalEvery(), Math.max(1, depth / 2)).faster()));
    }
    if (plan.kind() instanceof RingKind ring && ring.slicesPerStep() <= depth) {
      return new Limit(
          "each step waits for the one before",
          Remedy.list(
              keys()
                  .change(
                      "size",
                      Unit.SIZE,
                      ring.bufferBytes(),
                      Math.min(
                          Sizes.MAX_BYTES,
                          4 * Math.max(ring.bufferBytes(), (long) ring.ranks() * spec.qps())))
                  .depthAtLeast((int) (2 * ring.slicesPerStep()))
                  .faster(),
              keys()
                  .change("slice", Unit.SIZE, spec.sliceBytes(), Math.max(1, ring.sliceBytes() / 4))
                  .faster()));
    }
    long most = mostMessages();
    Integer threadDepth = spec.threadDepth();
    long mostOfThread = most * queues.mostQpsOfThread();
    if (finished && most <= depth && (threadDepth == null || mostOfThread <= threadDepth)) {
      return new Limit(
          "the run is too short to fill its window more than once",
          Remedy.list(longerRun(keys -> keys.faster(1, Kind.MEASUREMENT))));
    }
    if (threadDepth != null) {
      // Threads that share a QP share its depth too, and each adds its thread_depth.
      long sharers = Math.max(1, spec.threads() / (keys().peersOf(Pair::from) * spec.qps()));
      if (threadDepth * sharers < (long) depth * queues.mostQpsOfThread()) {
        long wanted = (long) threadDepth * growth;
        return new Limit(
            "thread_depth is " + threadDepth,
            Remedy.list(
                keys()
                    .count("thread_depth", threadDepth, wanted)
                    .depthAtLeast(
                        (int)
                            Math.min(
                                Rescaling.DEEPEST, wanted * sharers / queues.mostQpsOfThread()))
                    .faster(growth, Kind.SOFTWARE)));
      }
    }
    int entries = queues.sender().maxSendWr();
    if (queues.sharedQueueTight() || depth < spec.depth()) {
      long needed = Math.max(2L * entries, keys().sendQueueEntries(spec.depth()));
      return new Limit(
          queues.sharedQueueTight()
              ? "all peers of a ud QP share its send queue"
              : "the send queue's %s entries hold %s"
                  .formatted(entries, Format.count(depth, "message")),
          Remedy.list(keys().count("qp.max_send_wr", entries, needed).faster()));
    }

    boolean rareSignals = spec.signalEvery() > 1 && 2L * spec.signalEvery() > depth;
    return new Limit(
        "depth is " + depth,
        Remedy.list(
            keys()
                .depth((int) Math.min(Rescaling.DEEPEST, (long) depth * growth))
                .qps(qpsWithoutSharing())
                .faster(growth, Kind.SOFTWARE),
            keys()
                .count("signal_every", spec.signalEvery(), Math.max(1, depth / 4))
                .faster()
                .filter(unused -> rareSignals),
            keys().qps(2 * spec.qps()).faster().filter(unused -> depth >= Rescaling.DEEPEST)));
  }

  /** Threads that share a QP spend what a deeper window would gain on its lock. */
  private int qpsWithoutSharing() {
    return plan.kind() instanceof RingKind || spec.qp().type() == QpSpec.Type.UD
        ? spec.qps()
        : adjustments.qpsFor(spec.threads(), Pair::from);
  }

  private long mostMessages() {
    return meter.flows().stream().mapToLong(FlowMeter::opened).max().orElse(0);
  }

  Optional<Remedy> longerRun() {
    return longerRun(keys -> keys.remedy(Kind.MEASUREMENT));
  }

  private Optional<Remedy> longerRun(Function<Rescaling, Optional<Remedy>> finish) {
    Long durationPs = spec.durationPs();
    if (plan.reads("trace")) {
      return Remedy.inWords(Kind.MEASUREMENT, "replay a longer trace");
    }
    if (durationPs != null) {
      return finish.apply(
          keys().change("duration", Unit.TIME, durationPs, LONGER_RUN * durationPs));
    }
    long now = requireNonNullElse(spec.messagesPerQp(), mostMessages());
    return finish.apply(keys().count("messages_per_qp", now, LONGER_RUN * now));
  }

  private Rescaling keys() {
    return adjustments.keys();
  }
}

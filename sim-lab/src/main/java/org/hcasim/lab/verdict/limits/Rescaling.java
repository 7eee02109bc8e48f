package org.hcasim.lab.verdict.limits;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.hcasim.core.Time;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Remedy.Kind;
import org.hcasim.lab.verdict.review.QueueFacts;
import org.hcasim.lab.workload.kind.Pair;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.QpSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/**
 * New values for some of a workload's keys. It works out what must move with them: the sizes of the
 * queues, and the receives that keep a faster sender clear of RNR NAKs.
 */
final class Rescaling {
  /** Every built-in adapter's QPs hold this many requests in each queue. */
  static final int DEEPEST = 4096;

  private static final int USUAL_SPEEDUP = 4;
  private static final int MOST_SHARED_RECEIVES = 16_383;

  /** A receiver posts again only after it has polled, by when the sender may be windows ahead. */
  private static final int RECEIVES_PER_MESSAGE = 4;

  private final Plan plan;
  private final WorkloadSpec spec;
  private final String path;
  private final QueueFacts queues;
  private final long lengthPs;
  private final List<KeyChange> changes = new ArrayList<>();
  private int depth;
  private int qps;
  private int threads;

  /** {@code lengthPs} is how long the workload ran. */
  Rescaling(Plan plan, WorkloadSpec spec, String path, QueueFacts queues, long lengthPs) {
    this.lengthPs = lengthPs;
    this.plan = plan;
    this.spec = spec;
    this.path = path;
    this.queues = queues;
    this.depth = spec.depth();
    this.qps = spec.qps();
    this.threads = spec.threads();
  }

  /** The first change is the remedy's main one. */
  Rescaling change(String key, Unit unit, long now, long value) {
    changes.add(KeyChange.to(key(key), unit, now, value));
    return this;
  }

  Rescaling count(String key, long now, long value) {
    return change(key, Unit.NONE, now, value);
  }

  Rescaling set(String key, String value, boolean applies) {
    changes.add(KeyChange.set(key(key), value).onlyIf(applies));
    return this;
  }

  Rescaling depth(int messages) {
    depth =
        messages > spec.depth() ? Math.max(spec.depth(), Math.min(DEEPEST, messages)) : messages;
    return count("depth", spec.depth(), depth);
  }

  Rescaling depthAtLeast(int messages) {
    return depth(Math.max(depth, messages));
  }

  Rescaling qps(int count) {
    qps = count;
    return count("qps", spec.qps(), count);
  }

  Rescaling threads(int count) {
    threads = count;
    return count("threads", spec.threads(), count);
  }

  /** For a change that is expected to raise the rate. */
  Optional<Remedy> faster() {
    return faster(USUAL_SPEEDUP, Kind.SOFTWARE);
  }

  /** As above, for a change that may multiply the rate by up to {@code speedup}. */
  Optional<Remedy> faster(int speedup, Kind kind) {
    Integer threadDepth = spec.threadDepth();
    double growth = (double) depth * qps * spec.threads() / spec.depth() / spec.qps() / threads;
    long ofThread =
        (long) depth * LongMath.divide(peersOf(Pair::from) * qps, threads, RoundingMode.CEILING);
    if (threadDepth != null && growth > 1 && threadDepth < ofThread) {
      count(
          "thread_depth",
          threadDepth,
          (long) Math.min(Integer.MAX_VALUE, Math.ceil(threadDepth * growth)));
    }
    Integer maxSendWr = spec.qp().maxSendWr();
    if (maxSendWr != null && depth > spec.depth()) {
      atLeast("qp.max_send_wr", maxSendWr, sendQueueEntries(depth));
    }
    Integer ofServer = spec.receiver().ownQp().maxSendWr();
    if (ofServer != null && plan.isRpc()) {
      // The server needs an entry for each call's transfer, and one for its response.
      atLeast("receiver.qp.max_send_wr", ofServer, Math.min(DEEPEST, 2L * depth));
    }
    Integer cqEntries = spec.cq().entries();
    if (cqEntries != null) {
      atLeast("cq.entries", cqEntries, LongMath.ceilingPowerOfTwo(2 * inFlightOfHost()) - 1);
    }
    if (plan.traffic().consumesReceives()) {
      atLeast("receiver.depth", spec.receiver().depth(), receives());
    }
    if (plan.srqLimit() > 0) {
      atLeast("receiver.srq_limit", plan.srqLimit(), receives() / 2);
    }
    return warmupFor(speedup).remedy(kind);
  }

  /** A set number of messages must not all end within the warm-up. */
  Rescaling warmupFor(int speedup) {
    if (spec.durationPs() == null && 2 * spec.warmupPs() > lengthPs / speedup) {
      change("warmup", Unit.TIME, spec.warmupPs(), spec.warmupPs() / speedup / Time.NS * Time.NS);
    }
    return this;
  }

  Optional<Remedy> remedy(Kind kind) {
    return Remedy.ofAll(kind, changes);
  }

  long sendQueueEntries(int messages) {
    long peers = queues.sendQueueShared() ? peersOf(Pair::from) : 1;
    return Math.min(DEEPEST, peers * messages * spec.registration().requestsPerMessage());
  }

  /** The receives that one queue needs. */
  long receives() {
    return Math.min(
        plan.sharesReceives() ? MOST_SHARED_RECEIVES : DEEPEST,
        RECEIVES_PER_MESSAGE * inFlightToOneQueue());
  }

  long inFlightToOneQueue() {
    boolean shared = plan.sharesReceives() || spec.qp().type() == QpSpec.Type.UD;
    long senders = shared ? peersOf(Pair::to) * qps : 1;
    return senders * depth;
  }

  /** The most peers that any one sender, or any one receiver, has. */
  long peersOf(Function<Pair, Host> end) {
    return Collections.max(
        plan.traffic().messages().keySet().stream()
            .collect(Collectors.groupingBy(end, Collectors.counting()))
            .values());
  }

  private long inFlightOfHost() {
    return Math.max(peersOf(Pair::from), peersOf(Pair::to)) * qps * depth;
  }

  private void atLeast(String key, long now, long least) {
    count(key, now, Math.max(now, least));
  }

  private String key(String name) {
    return path + "." + name;
  }
}

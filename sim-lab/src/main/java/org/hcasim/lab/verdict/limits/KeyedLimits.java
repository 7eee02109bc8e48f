package org.hcasim.lab.verdict.limits;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hcasim.core.Time;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Remedy.Kind;
import org.hcasim.lab.verdict.WorkloadFacts;
import org.hcasim.lab.verdict.WorkloadLimits;
import org.hcasim.lab.verdict.WorkloadLimits.Limit;
import org.hcasim.lab.verdict.review.QueueFacts;
import org.hcasim.lab.workload.kind.RingKind;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.ArrivalSpec;
import org.hcasim.lab.workload.spec.QpSpec;
import org.hcasim.lab.workload.spec.ReceiverQpSpec;
import org.hcasim.lab.workload.spec.ReceiverSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;

/** The limits of a built-in workload, with the keys that lift them. */
public final class KeyedLimits implements WorkloadLimits {
  static final String ALL_READS_OUTSTANDING =
      "with all the reads and atomics outstanding that it may have";

  private static final int LONGEST_TIMEOUT = 31;

  private static final double ROOM_FOR_TWICE_THE_LOAD = 2.5;

  /** The slowest sender's arrivals may span this many standard deviations more than their mean. */
  private static final double DEVIATIONS = 1.5;

  private final Plan plan;
  private final Meter meter;
  private final long nowPs;
  private final WorkloadSpec spec;
  private final WindowReview window;
  private final Adjustments adjustments;

  public KeyedLimits(Plan plan, Meter meter, QueueFacts queues, long nowPs, boolean finished) {
    this.plan = plan;
    this.meter = meter;
    this.nowPs = nowPs;
    // A scenario with its defaults written in must get the same advice.
    this.spec = plan.filled();
    this.adjustments = new Adjustments(plan, spec, meter.path(), queues, nowPs - spec.startPs());
    this.window = new WindowReview(adjustments, plan, spec, meter, queues, nowPs, finished);
  }

  @Override
  public Limit window(int growth) {
    return window.limit(growth);
  }

  @Override
  public Limit reads() {
    List<Remedy> moreQps = Remedy.list(multiplyQps(2));
    if (plan.traffic().hasOnlyAtomics()) {
      return new Limit(
          ALL_READS_OUTSTANDING + ", and the atomics of one QP run in series", moreQps);
    }
    int most = plan.rdAtomicLimit();
    ReceiverQpSpec own = spec.receiver().ownQp();
    Integer ofServer = plan.serverReads() ? own.maxRdAtomic() : null;
    if (ofServer != null && ofServer < most) {
      return new Limit(
          ALL_READS_OUTSTANDING,
          Remedy.list(
              keys()
                  .count("receiver.qp.max_rd_atomic", ofServer, most)
                  .count("qp.max_rd_atomic", plan.maxRdAtomic(), most)
                  .faster(),
              multiplyQps(2)));
    }
    if (plan.grantedRdAtomic() >= most) {
      return new Limit(
          ALL_READS_OUTSTANDING + ", and max_rd_atomic is at the adapters' limit of " + most,
          moreQps);
    }
    Rescaling keys = keys().count("qp.max_rd_atomic", plan.maxRdAtomic(), most);
    keys.set("receiver.qp.max_rd_atomic", "null", own.maxRdAtomic() != null);
    keys.set("receiver.qp.max_dest_rd_atomic", "null", own.maxDestRdAtomic() != null);
    return new Limit(ALL_READS_OUTSTANDING, Remedy.list(keys.faster(), multiplyQps(2)));
  }

  @Override
  public Limit receives() {
    ReceiverSpec receiver = spec.receiver();
    Optional<Remedy> shorterWait = adjustments.shortRnrWait();
    Optional<Rescaling> earlier = adjustments.receivesFromStart();
    if (earlier.isPresent()) {
      return new Limit(
          "has no receives before receiver.start",
          Remedy.list(earlier.get().faster(), shorterWait));
    }
    long receives = Math.max(keys().receives(), Math.min(Rescaling.DEEPEST, 8L * receiver.depth()));
    Rescaling deeper =
        keys().count("receiver.depth", receiver.depth(), Math.max(receiver.depth(), receives));
    if (plan.srqLimit() > 0) {
      deeper.count(
          "receiver.srq_limit", receiver.srqLimit(), Math.max(receiver.srqLimit(), receives / 2));
    }
    return new Limit(
        "runs out of receives",
        Remedy.list(
            deeper.remedy(Kind.SOFTWARE),
            shorterWait,
            keys()
                .change("receiver.repost_delay", Unit.TIME, receiver.repostDelayPs(), 0)
                .faster()));
  }

  @Override
  public Optional<Remedy> moreLoad() {
    ArrivalSpec arrival = spec.arrival();
    if (plan.reads("trace")) {
      return Remedy.inWords(Kind.MEASUREMENT, "replay a denser trace to find the limit");
    } else if (arrival == null) {
      return Optional.empty();
    }
    Long bitsPerSecond = arrival.bitsPerSecond();
    long now =
        requireNonNullElse(bitsPerSecond, requireNonNullElse(arrival.messagesPerSecond(), 0L));
    Rescaling doubled =
        (bitsPerSecond == null
            ? keys().change("arrival.rate", Unit.FREQUENCY, now, 2 * now)
            : keys().change("arrival.bandwidth", Unit.RATE, now, 2 * now));
    // Twice the load has twice as much in flight, and a window that is nearly full makes it wait.
    WorkloadFacts facts = meter.facts(nowPs);
    double neededPerQp =
        ROOM_FOR_TWICE_THE_LOAD
            * facts.messages()
            * facts.tripPs()
            / Math.max(1, facts.spanPs())
            / meter.flows().size();
    Optional<Remedy> more =
        doubled
            .depthAtLeast(neededPerQp > spec.depth() ? 4 * spec.depth() : 0)
            .faster(2, Kind.MEASUREMENT);
    return plan.traffic().hasReadsOrAtomics() && neededPerQp > plan.grantedRdAtomic()
        ? more.map(load -> reads().remedies().stream().limit(1).reduce(load, Remedy::with))
        : more;
  }

  @Override
  public OptionalDouble carriedShare() {
    ArrivalSpec arrival = spec.arrival();
    if (arrival == null || meter.messages() == 0) {
      return OptionalDouble.empty();
    }
    double messages = meter.messages();
    double senders = plan.traffic().senders();
    double offered =
        senders
            * arrival.offeredPerSecond(() -> meter.bytes() / messages)
            * meter.facts(nowPs).spanPs()
            / Time.S;
    double bursts = messages / senders / arrival.burst();
    double chance =
        arrival.process() == ArrivalSpec.Spacing.POISSON
            ? DEVIATIONS / Math.sqrt(bursts)
            : 1 / bursts;
    return OptionalDouble.of(messages / offered + chance);
  }

  @Override
  public boolean awaitsReceiver() {
    return plan.isRpc() || flowsWaitForEachOther();
  }

  @Override
  public Optional<Remedy> longerRun() {
    return window.longerRun();
  }

  @Override
  public Optional<Remedy> adjust(Adjustment adjustment) {
    return adjustments.make(adjustment);
  }

  @Override
  public Optional<Remedy> multiplyQps(int factor) {
    return adjustments.multiplyQps(factor);
  }

  @Override
  public Optional<Remedy> ackTimeout(long leastPs, long outagePs, boolean shorter) {
    int now = spec.qp().timeout();
    long wantedPs = Math.max(leastPs, outagePs / Math.max(1, spec.qp().retryCount()));
    int code = LongMath.log2(wantedPs / QpSpec.TIMEOUT_UNIT_PS + 1, RoundingMode.CEILING);
    int timeout = shorter ? Math.min(now, Math.max(1, code)) : Math.max(now, code);
    return keys()
        .count("qp.timeout", now, Math.min(LONGEST_TIMEOUT, timeout))
        .remedy(Kind.SOFTWARE);
  }

  @Override
  public Optional<Remedy> set(String key, String value, String words) {
    return keys().set(key, value, true).remedy(Kind.SOFTWARE);
  }

  @Override
  public long largestPayloadBytes() {
    return plan.largestTransferBytes();
  }

  @Override
  public boolean sendsAtomics() {
    return plan.traffic().ops().stream().anyMatch(Op::isAtomic);
  }

  @Override
  public boolean isAnswered() {
    return spec.qp().type().isReliable() || awaitsReceiver();
  }

  @Override
  public boolean flowsWaitForEachOther() {
    return plan.kind() instanceof RingKind;
  }

  private Rescaling keys() {
    return adjustments.keys();
  }
}

package org.hcasim.lab.verdict.limits;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Remedy.Kind;
import org.hcasim.lab.verdict.review.Mismatches;
import org.hcasim.lab.verdict.review.QueueFacts;
import org.hcasim.lab.workload.kind.Pair;
import org.hcasim.lab.workload.kind.RingKind;
import org.hcasim.lab.workload.kind.Traffic;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.spec.CompletionMode;
import org.hcasim.lab.workload.spec.CqSpec;
import org.hcasim.lab.workload.spec.QpSpec;
import org.hcasim.lab.workload.spec.ReceiverQpSpec;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.WorkTime;

/** The keys and values with which a built-in workload makes each {@link Adjustment}. */
final class Adjustments {
  private static final int MOST_THREADS = 64;
  private static final int MOST_QPS = 4096;
  private static final int LONGEST_LIST = 64;

  /** A window of this many lists or signals stays nearly full between them. */
  private static final int BATCHES_PER_WINDOW = 4;

  /** Larger messages save little more for each byte. */
  private static final long LARGE_MESSAGE_BYTES = 64 << 10;

  /** Most drivers grant this much room for inline data. */
  private static final int INLINE_BYTES = 220;

  /** One page has addresses enough, and needs no further translation. */
  private static final long SPREAD_FOOTPRINT_BYTES = 4 << 10;

  private static final int ENDLESS_RNR_RETRIES = 7;
  private static final int SERVICE_LEVELS = 8;

  /** As from 10 Gb/s to 25. */
  private static final int MOST_HARDWARE_SPEEDUP = 3;

  private final Plan plan;
  private final WorkloadSpec spec;
  private final String path;
  private final QueueFacts queues;
  private final long lengthPs;

  Adjustments(Plan plan, WorkloadSpec spec, String path, QueueFacts queues, long lengthPs) {
    this.lengthPs = lengthPs;
    this.plan = plan;
    this.spec = spec;
    this.path = path;
    this.queues = queues;
  }

  Rescaling keys() {
    return new Rescaling(plan, spec, path, queues, lengthPs);
  }

  Optional<Remedy> make(Adjustment adjustment) {
    return switch (adjustment) {
      case MORE_QPS -> multiplyQps(2);
      case FEWER_QPS -> software(keys().qps(Math.max(1, spec.qps() / 4)));
      case MORE_THREADS -> moreThreads();
      case UNSHARED_QUEUES -> unsharedQueues();
      case MORE_RECEIVER_THREADS -> moreReceiverThreads();
      // A call's request is answered, so callers cannot outrun their server.
      case SHORT_RNR_WAIT ->
          shortRnrWait().filter(unused -> !plan.isRpc() && plan.traffic().consumesReceives());
      case RECEIVES_FOR_WINDOW ->
          receivesForWindow().filter(unused -> spec.qp().type().isReliable());
      case RECEIVES_AGAINST_STALL -> receivesForWindow().filter(unused -> stallsWithoutReceives());
      case RECEIVES_FROM_START -> receivesFromStart().flatMap(Adjustments::software);
      case EQUAL_READ_LIMITS ->
          new Mismatches(plan)
              .readLimit()
              .flatMap(unused -> Remedy.ofAll(Kind.SOFTWARE, ownReadLimits()));
      case SHORTER_WARMUP -> shorterWarmup();
      case LONGER_LISTS -> batch("post_list", spec.postList());
      case SINGLE_POSTS -> software(keys().count("post_list", spec.postList(), 1));
      case FEWER_SIGNALS -> batch("signal_every", spec.signalEvery());
      case EVERY_SIGNAL -> software(keys().count("signal_every", spec.signalEvery(), 1));
      case FEWER_IN_FLIGHT -> fewerInFlight();
      case LARGER_MESSAGES -> largerMessages();
      case FULL_PATH_MTU ->
          pathMtu()
              .filter(
                  unused ->
                      plan.pathMtuBytes()
                          < Math.min(plan.fabricMtuBytes(), plan.largestTransferBytes()));
      case FITTING_PATH_MTU ->
          pathMtu().filter(unused -> plan.pathMtuBytes() > plan.fabricMtuBytes());
      case INLINE -> inline();
      case NO_INLINE -> software(keys().set("inline", "false", plan.inlineUpToBytes() > 0));
      case BUSY_POLLING -> busyPolling();
      case NO_FENCE -> keys().set("fence", "false", spec.fence()).faster();
      case SPREAD_ATOMICS -> spreadAtomics();
      case FEWER_REGIONS -> software(keys().count("memory_regions", spec.memoryRegions(), 1));
      case SMALLER_FOOTPRINT -> smallerFootprint();
      case FASTER_SERVICE -> fasterService();
      // Only a program can set one.
      case NO_STATIC_RATE -> Optional.empty();
      case OTHER_SERVICE_LEVEL ->
          software(
              keys()
                  .set(
                      "qp.sl",
                      Integer.toString((spec.qp().serviceLevel() + 1) % SERVICE_LEVELS),
                      true));
    };
  }

  Optional<Remedy> multiplyQps(int factor) {
    return keys().qps(Math.max(spec.qps(), Math.min(MOST_QPS, spec.qps() * factor))).faster();
  }

  Optional<Remedy> shortRnrWait() {
    Integer ownTimer = spec.receiver().ownQp().minRnrTimer();
    int timer = requireNonNullElse(ownTimer, spec.qp().minRnrTimer());
    String key = ownTimer == null ? "qp.min_rnr_timer" : "receiver.qp.min_rnr_timer";
    // The code 0 is the longest wait. With a count of retries, a shorter wait uses them up sooner.
    return software(
            keys()
                .count(key, timer == 0 ? Integer.MAX_VALUE : timer, 1)
                .count("qp.rnr_retry", spec.qp().rnrRetry(), ENDLESS_RNR_RETRIES))
        .filter(unused -> spec.qp().type().isReliable());
  }

  private Optional<Remedy> receivesForWindow() {
    int now = spec.receiver().depth();
    return software(keys().count("receiver.depth", now, Math.max(now, keys().receives())))
        .filter(unused -> now < keys().inFlightToOneQueue() && plan.traffic().consumesReceives());
  }

  /** Nothing sends a dropped call again, and a sleeper may never be woken to post more receives. */
  private boolean stallsWithoutReceives() {
    return spec.qp().type().isReliable()
        ? spec.solicited()
            && spec.signalEvery() > 1
            && plan.receiverCompletion() == CompletionMode.EVENT
        : plan.isRpc();
  }

  /** Empty unless the senders begin before any receive is posted. */
  Optional<Rescaling> receivesFromStart() {
    return new Mismatches(plan)
        .lateStart()
        .map(
            unused -> keys().change("receiver.start", Unit.TIME, spec.receiver().firstPostPs(), 0));
  }

  /** Takes away the receiver's own limits on reads, so that it has those of the sender. */
  private List<KeyChange> ownReadLimits() {
    ReceiverQpSpec own = spec.receiver().ownQp();
    return Stream.of(
            KeyChange.set(path + ".receiver.qp.max_rd_atomic", "null")
                .onlyIf(own.maxRdAtomic() != null),
            KeyChange.set(path + ".receiver.qp.max_dest_rd_atomic", "null")
                .onlyIf(own.maxDestRdAtomic() != null))
        .filter(KeyChange::moves)
        .toList();
  }

  private Optional<Remedy> shorterWarmup() {
    return software(keys().warmupFor(MOST_HARDWARE_SPEEDUP))
        .filter(unused -> MOST_HARDWARE_SPEEDUP * spec.warmupPs() > lengthPs);
  }

  private Optional<Remedy> moreThreads() {
    int threads = Math.max(spec.threads(), Math.min(MOST_THREADS, 2 * spec.threads()));
    return keys()
        .threads(threads)
        .qps(qpsFor(threads, Pair::from))
        // A thread with fewer QPs must not stop and wait after each list.
        .depthAtLeast(
            2 * spec.postList() > spec.depth() && spec.postList() > 1
                ? BATCHES_PER_WINDOW * spec.postList()
                : 0)
        .set("cq.per", "thread", spec.cq().per() == CqSpec.Owner.HOST)
        .set("context", "per_thread", spec.context() == WorkloadSpec.Contexts.SHARED)
        .faster();
  }

  private Optional<Remedy> unsharedQueues() {
    int qps = qpsFor(spec.threads(), Pair::from);
    boolean oneCq = spec.cq().per() == CqSpec.Owner.HOST;
    Rescaling keys = keys();
    if (qps > spec.qps()) {
      keys.qps(qps);
    }
    if (oneCq) {
      keys.set("cq.per", "thread", true);
    }
    return keys.set("context", "per_thread", spec.context() == WorkloadSpec.Contexts.SHARED)
        .faster();
  }

  private Optional<Remedy> moreReceiverThreads() {
    int now = plan.receiverThreads();
    int threads = Math.min(MOST_THREADS, 2 * queues.receiverThreads());
    int qps = qpsFor(threads, Pair::to);
    Rescaling keys = threads > now ? keys().count("receiver.threads", now, threads) : keys();
    return keys.qps(qps).faster();
  }

  /** The {@code qps} that gives each of a host's threads a QP of its own. */
  int qpsFor(int threads, Function<Pair, Host> end) {
    long peers = keys().peersOf(end);
    return (int) Math.max(spec.qps(), LongMath.divide(threads, peers, RoundingMode.CEILING));
  }

  /** Posts or signals in batches, in a window that holds several. */
  private Optional<Remedy> batch(String key, int now) {
    int batch = Math.max(now, Math.min(LONGEST_LIST, 4 * now));
    // An open loop's backlog hides whether its window has room to spare.
    int depth = spec.arrival() == null ? 0 : 2 * spec.depth();
    return keys()
        .count(key, now, batch)
        .depthAtLeast(
            depth > 2 * LONGEST_LIST
                ? depth
                : Math.max(
                    BATCHES_PER_WINDOW * batch, Math.min(4 * spec.depth(), 2 * LONGEST_LIST)))
        .faster();
  }

  private Optional<Remedy> fewerInFlight() {
    int depth = Math.max(1, queues.usableDepth() / 4);
    return software(
        keys()
            .depth(depth)
            .count("signal_every", spec.signalEvery(), Math.min(depth, spec.signalEvery()))
            .count("post_list", spec.postList(), Math.min(depth, spec.postList())));
  }

  private Optional<Remedy> largerMessages() {
    Traffic traffic = plan.traffic();
    long now = traffic.maxBytes();
    long most = spec.qp().type() == QpSpec.Type.UD ? plan.fabricMtuBytes() : LARGE_MESSAGE_BYTES;
    boolean free =
        plan.reads("size")
            && !(plan.kind() instanceof RingKind)
            && now == traffic.minBytes()
            && !traffic.hasOnlyAtomics()
            && !plan.forcesInline()
            && spec.footprintBytes() == null;
    return software(
        keys().change("size", Unit.SIZE, now, free ? Math.max(now, Math.min(most, 2 * now)) : now));
  }

  private Optional<Remedy> pathMtu() {
    return software(
        keys()
            .change("qp.path_mtu", Unit.SIZE, plan.pathMtuBytes(), plan.fabricMtuBytes())
            .set("receiver.qp.path_mtu", "null", spec.receiver().ownQp().pathMtuBytes() != null));
  }

  private Optional<Remedy> inline() {
    long bytes = plan.traffic().maxBytes();
    if (!plan.traffic().canInline() || bytes > INLINE_BYTES || bytes <= plan.inlineUpToBytes()) {
      return Optional.empty();
    }
    Integer room = spec.qp().maxInlineBytes();
    Rescaling keys = keys().set("inline", "true", true);
    return software(
        room == null
            ? keys
            : keys.change("qp.max_inline_data", Unit.SIZE, room, Math.max(room, bytes)));
  }

  private Optional<Remedy> busyPolling() {
    boolean receiverSleeps =
        plan.traffic().consumesReceives() && spec.receiver().completion() == CompletionMode.EVENT;
    Rescaling keys =
        spec.completion() == CompletionMode.EVENT ? keys().set("completion", "poll", true) : keys();
    return software(keys.set("receiver.completion", "poll", receiverSleeps));
  }

  private Optional<Remedy> spreadAtomics() {
    long now = requireNonNullElse(spec.footprintBytes(), 0L);
    long least =
        Math.max(SPREAD_FOOTPRINT_BYTES, spec.memoryRegions() * plan.largestTransferBytes());
    // The atomics of one QP run in series, wherever they point.
    return keys()
        .change("footprint", Unit.SIZE, now, Math.max(4 * now, least))
        .qps(Math.max(spec.qps(), Math.min(MOST_QPS, 2 * spec.qps())))
        .faster();
  }

  private Optional<Remedy> smallerFootprint() {
    long now = requireNonNullElse(spec.footprintBytes(), 0L);
    long least = spec.memoryRegions() * plan.largestTransferBytes();
    return software(
        keys().change("footprint", Unit.SIZE, now, Math.min(now, Math.max(least, now / 8))));
  }

  private Optional<Remedy> fasterService() {
    return plan.isRpc()
        ? halve(path + ".rpc.service_time", spec.rpc().serviceTime())
        : Optional.empty();
  }

  /** Halves a time of work. Of a distribution it halves the mean, if there is one. */
  static Optional<Remedy> halve(String key, WorkTime time) {
    WorkTime.TimeDistribution drawn = time.distribution();
    Long meanPs = drawn == null ? null : drawn.meanPs();
    if (time.varies() && meanPs == null) {
      return Remedy.inWords(Kind.SOFTWARE, "shorten " + key);
    }
    long nowPs = requireNonNullElse(meanPs, time.maxPs());
    return Remedy.software(
        KeyChange.to(meanPs == null ? key : key + ".mean", Unit.TIME, nowPs, nowPs - nowPs / 2));
  }

  private static Optional<Remedy> software(Rescaling keys) {
    return keys.remedy(Kind.SOFTWARE);
  }
}

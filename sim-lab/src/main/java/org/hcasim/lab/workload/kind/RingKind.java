package org.hcasim.lab.workload.kind;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.spec.message.OpMix;
import org.hcasim.lab.workload.spec.message.Sizes;

/**
 * A ring all-reduce. Each rank sends the next rank one chunk a step, for 2(ranks - 1) steps. Each
 * QP carries an equal part of the chunk, in equal slices.
 *
 * @param askedOp the key {@code op}, in which {@code write} stands for {@code write_imm}
 * @param rounds how many all-reduces are run
 */
public record RingKind(
    List<Host> hosts,
    Traffic traffic,
    OpMix askedOp,
    long bufferBytes,
    long rounds,
    long slicesPerStep)
    implements WorkloadKind {
  private static final long DEFAULT_ROUNDS = 20;

  static RingKind of(WorkloadSpec spec, Cluster cluster, long maxFlows) {
    Participants hosts = Participants.of(spec, cluster, maxFlows);
    List<Host> ranks = hosts.senders();
    OpMix op = requireNonNullElse(spec.op(), OpMix.of(Op.WRITE_IMM));
    Sizes size = requireNonNullElse(spec.size(), Sizes.of(StreamKind.DEFAULT_BYTES));
    check(spec, hosts, op.shares().keySet(), size);
    long partBytes = Math.max(1, divideUp(size.maxBytes(), (long) ranks.size() * spec.qps()));
    long slices = divideUp(partBytes, spec.sliceBytes());
    long perRound = 2L * (ranks.size() - 1) * slices;
    long rounds = requireNonNullElse(spec.messagesPerQp(), DEFAULT_ROUNDS);
    BadKeyException.check(
        rounds < Traffic.ENDLESS / perRound / spec.qps(), "slice", "makes too many messages");
    Traffic traffic =
        Traffic.of(
            IntStream.range(0, ranks.size())
                .mapToObj(i -> new Pair(ranks.get(i), ranks.get((i + 1) % ranks.size())))
                .toList(),
            rounds * perRound * spec.qps(),
            OpMix.of(op.shares().containsKey(Op.SEND) ? Op.SEND : Op.WRITE_IMM),
            Sizes.of(divideUp(partBytes, slices)));
    return new RingKind(ranks, traffic, op, size.maxBytes(), rounds, slices);
  }

  public int ranks() {
    return hosts.size();
  }

  public long sliceBytes() {
    return traffic.maxBytes();
  }

  /** The messages of one QP in one all-reduce. */
  public long messagesPerRound() {
    return 2L * (ranks() - 1) * slicesPerStep;
  }

  @Override
  public Set<String> keys() {
    return Set.of("slice", "op", "size", "messages_per_qp", "qp_order");
  }

  @Override
  public void fillDefaults(ObjectNode keys) {
    keys.set("op", askedOp.toJson());
    keys.set("size", Sizes.of(bufferBytes).toJson());
    keys.put("messages_per_qp", rounds);
  }

  @Override
  public String missingOpHint() {
    return "; use send";
  }

  private static void check(WorkloadSpec spec, Participants hosts, Set<Op> ops, Sizes size) {
    BadKeyException.check(hosts.senders().size() > 1, "from", "a ring needs at least two hosts");
    BadKeyException.check(
        hosts.senders().equals(hosts.receivers()),
        "to",
        "a ring is the hosts of from; leave this out");
    BadKeyException.check(
        size.minBytes() == size.maxBytes(),
        "size",
        "an all-reduce has one size: that of its buffer");
    BadKeyException.check(
        ops.size() == 1 && EnumSet.of(Op.WRITE, Op.WRITE_IMM, Op.SEND).containsAll(ops),
        "op",
        "a ring passes data on by write_imm or send");
    BadKeyException.check(
        spec.durationPs() == null,
        "duration",
        "ranks must agree on how many all-reduces they run; give messages_per_qp");
    BadKeyException.check(
        spec.arrival() == null, "arrival", "all-reduces run back to back; leave this out");
  }

  private static long divideUp(long dividend, long divisor) {
    return LongMath.divide(dividend, divisor, RoundingMode.CEILING);
  }
}

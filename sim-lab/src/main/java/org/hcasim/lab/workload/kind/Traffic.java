package org.hcasim.lab.workload.kind;

import com.google.common.collect.Maps;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.spec.message.OpMix;
import org.hcasim.lab.workload.spec.message.Sizes;

/**
 * The messages that a workload sends, in outline.
 *
 * @param messages for each pair, over all its QPs; {@link #ENDLESS} where a duration ends them
 * @param minBytes the least payload of a message that is not an atomic
 */
public record Traffic(Map<Pair, Long> messages, Set<Op> ops, long minBytes, long maxBytes) {
  public static final long ENDLESS = Long.MAX_VALUE;

  /** The same messages for every pair. */
  static Traffic of(List<Pair> pairs, long messagesEach, OpMix op, Sizes size) {
    Set<Op> ops = EnumSet.copyOf(op.shares().keySet());
    return new Traffic(
        Maps.toMap(pairs, pair -> messagesEach), ops, size.minBytes(), size.maxBytes());
  }

  public boolean consumesReceives() {
    return ops.stream().anyMatch(Op::consumesReceive);
  }

  public boolean hasReadsOrAtomics() {
    return ops.stream().anyMatch(Op::isReadOrAtomic);
  }

  public boolean mixesReadsAndWrites() {
    return ops.contains(Op.READ) && ops.stream().anyMatch(op -> op.opcode().isWrite());
  }

  public boolean hasOnlyAtomics() {
    return ops.stream().allMatch(Op::isAtomic);
  }

  public boolean canInline() {
    return !ops.stream().allMatch(Op::isReadOrAtomic);
  }

  public long senders() {
    return messages.keySet().stream().map(Pair::from).distinct().count();
  }
}

package org.hcasim.lab.workload.kind;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.ListSampler;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.spec.message.Op;
import org.hcasim.lab.workload.spec.message.OpMix;
import org.hcasim.lab.workload.spec.message.Sizes;

/** Independent messages, whose operation and size are drawn from the workload's keys. */
public record StreamKind(WorkloadSpec spec, Traffic traffic, OpMix op, Sizes size)
    implements WorkloadKind {
  static final long DEFAULT_BYTES = 4096;

  private static final long DEFAULT_MESSAGES = 10_000;

  static StreamKind of(String name, WorkloadSpec spec, Cluster cluster, long maxFlows) {
    Participants hosts = Participants.of(spec, cluster, maxFlows);
    List<Pair> pairs = pairs(spec, hosts, cluster.random().stream("peers of " + name));
    OpMix op = requireNonNullElse(spec.op(), OpMix.of(Op.WRITE));
    boolean atomic = op.shares().keySet().stream().allMatch(Op::isAtomic);
    Sizes size =
        requireNonNullElse(spec.size(), Sizes.of(atomic ? Op.ATOMIC_BYTES : DEFAULT_BYTES));
    long messages = spec.durationPs() != null ? Traffic.ENDLESS : messagesPerQp(spec) * spec.qps();
    return new StreamKind(spec, Traffic.of(pairs, messages, op, size), op, size);
  }

  @Override
  public Set<String> keys() {
    Set<String> ofPattern =
        switch (spec.pattern()) {
          case PAIRS -> Set.of("shift");
          case RANDOM -> Set.of("peers");
          default -> Set.of();
        };
    return Sets.union(
        ofPattern, Set.of("op", "size", "messages_per_qp", "duration", "arrival", "qp_order"));
  }

  @Override
  public void fillDefaults(ObjectNode keys) {
    keys.set("op", op.toJson());
    keys.set("size", size.toJson());
    if (spec.durationPs() == null) {
      keys.put("messages_per_qp", messagesPerQp(spec));
    }
  }

  private static long messagesPerQp(WorkloadSpec spec) {
    return requireNonNullElse(spec.messagesPerQp(), DEFAULT_MESSAGES);
  }

  /** Who sends to whom. The pairs come sender by sender. */
  private static List<Pair> pairs(
      WorkloadSpec spec, Participants hosts, UniformRandomProvider random) {
    List<Host> receivers = hosts.receivers();
    List<Pair> pairs = new ArrayList<>();
    for (int i = 0; i < hosts.senders().size(); i++) {
      Host sender = hosts.senders().get(i);
      List<Host> peers =
          switch (spec.pattern()) {
            case ALL_TO_ALL -> others(sender, i, receivers);
            case RANDOM -> draw(sender, receivers, spec.peers(), random);
            default ->
                List.of(receivers.get(Math.floorMod((long) i + spec.shift(), receivers.size())));
          };
      if (peers.isEmpty() || peers.contains(sender)) {
        throw new BadKeyException(
            spec.to() == null ? "from" : "to",
            sender.name()
                + " would send to itself, and there is no loopback; select other hosts, or set shift");
      }
      peers.forEach(peer -> pairs.add(new Pair(sender, peer)));
    }
    return pairs;
  }

  /** Each sender starts at another receiver, so that they do not all begin with an incast. */
  private static List<Host> others(Host sender, int index, List<Host> receivers) {
    List<Host> others = new ArrayList<>(receivers);
    Collections.rotate(others, -(index + 1));
    others.remove(sender);
    return others;
  }

  private static List<Host> draw(
      Host sender, List<Host> receivers, int peers, UniformRandomProvider random) {
    List<Host> others = new ArrayList<>(receivers);
    others.remove(sender);
    if (others.isEmpty()) {
      return others;
    }
    BadKeyException.check(
        peers <= others.size(),
        "peers",
        sender.name() + " has only " + others.size() + " receivers to draw from");
    return peers == 1
        ? List.of(others.get(random.nextInt(others.size())))
        : ListSampler.sample(random, others, peers);
  }
}

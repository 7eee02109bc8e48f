package org.hcasim.lab.workload.kind;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.cluster.HostSelector;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.jspecify.annotations.Nullable;

/** The hosts that the keys {@code from} and {@code to} select. */
public record Participants(List<Host> senders, List<Host> receivers) {
  /** The most connections, of two QPs each, in one scenario. */
  public static final long MAX_FLOWS = 2_000_000;

  /** Without {@code to}, the senders receive too. */
  static Participants of(WorkloadSpec spec, Cluster cluster, long maxFlows) {
    List<Host> senders = select(cluster, spec.from(), "from");
    List<Host> receivers = spec.to() == null ? senders : select(cluster, spec.to(), "to");
    checkFlows(mostFlows(spec, senders.size(), receivers.size()), maxFlows);
    return new Participants(senders, receivers);
  }

  /**
   * Refuses more than {@code maxFlows} flows, and returns how many there can be, with no host
   * built. Those of a trace are not known until it is read.
   */
  public static long countFlows(WorkloadSpec spec, Map<String, Integer> groupSizes, long maxFlows) {
    HostSelector from = spec.from();
    if (from == null || spec.trace() != null) {
      return 0;
    }
    HostSelector to = Objects.requireNonNullElse(spec.to(), from);
    int senders = BadKeyException.under("from", () -> from.indices(groupSizes).size());
    int receivers = BadKeyException.under("to", () -> to.indices(groupSizes).size());
    long flows = mostFlows(spec, senders, receivers);
    checkFlows(flows, maxFlows);
    return flows;
  }

  /** No selector selects every host. */
  static List<Host> select(Cluster cluster, @Nullable HostSelector selector, String key) {
    return selector == null
        ? cluster.hosts()
        : BadKeyException.under(key, () -> cluster.hosts(selector));
  }

  public static void checkFlows(long flows, long maxFlows) {
    BadKeyException.check(
        flows <= maxFlows,
        "qps",
        "this takes %s connections, past the limit of %s for all workloads together"
            .formatted(flows, MAX_FLOWS));
  }

  private static long mostFlows(WorkloadSpec spec, int senders, int receivers) {
    long peers =
        switch (spec.pattern()) {
          case ALL_TO_ALL -> receivers;
          case RANDOM -> Math.min(spec.peers(), receivers);
          default -> 1;
        };
    return peers * senders * spec.qps();
  }
}

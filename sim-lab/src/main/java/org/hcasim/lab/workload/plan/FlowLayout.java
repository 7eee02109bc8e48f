package org.hcasim.lab.workload.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.fabric.Fabric;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.workload.kind.Pair;
import org.hcasim.lab.workload.kind.Traffic;
import org.hcasim.lab.workload.spec.WorkloadSpec;

/** Places each flow. A host assigns its flows in turn to its ports and to its threads. */
public final class FlowLayout {
  private final WorkloadSpec spec;
  private final int receiverThreads;
  private final PortChooser ports;
  private final List<FlowPlacement> placements = new ArrayList<>();
  private final Map<Host, Integer> sent = new HashMap<>();
  private final Map<Host, Integer> received = new HashMap<>();

  public FlowLayout(Plan plan, Fabric fabric) {
    this.spec = plan.spec();
    this.receiverThreads = plan.traffic().consumesReceives() ? plan.receiverThreads() : 1;
    this.ports = new PortChooser(fabric, "to");
    plan.traffic().messages().forEach(this::placePair);
  }

  public List<FlowPlacement> placements() {
    return placements;
  }

  public int flowsOf(Host sender) {
    return sent.getOrDefault(sender, 0);
  }

  public int flowsOf(Host sender, int group) {
    return share(flowsOf(sender), groupsOf(sender), group);
  }

  /** A host has a group for each sending thread, or for each flow if those are fewer. */
  public int groupsOf(Host sender) {
    return Math.min(spec.threads(), flowsOf(sender));
  }

  public int threadsOf(Host sender, int group) {
    return share(spec.threads(), groupsOf(sender), group);
  }

  /** How many of {@code count} things this group gets, if the groups take one each in turn. */
  private static int share(int count, int groups, int group) {
    return (count - group + groups - 1) / groups;
  }

  private void placePair(Pair pair, long messages) {
    for (int qp = 0; qp < spec.qps(); qp++) {
      long extra = qp < messages % spec.qps() ? 1 : 0;
      place(pair, messages == Traffic.ENDLESS ? messages : messages / spec.qps() + extra);
    }
  }

  private void place(Pair pair, long messages) {
    int ordinal = sent.merge(pair.from(), 1, Integer::sum) - 1;
    int arrival = received.merge(pair.to(), 1, Integer::sum) - 1;
    int window = (int) Math.max(1, Math.min(spec.depth(), messages));
    PortChooser.Ports ends = ports.choose(pair.from(), ordinal, pair.to(), arrival);
    placements.add(
        new FlowPlacement(
            pair,
            ordinal,
            messages,
            window,
            ends.source(),
            ends.target(),
            ordinal % spec.threads(),
            arrival % receiverThreads));
  }
}

package org.hcasim.lab.verdict.probe.fabric;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.hcasim.core.Format.wholePercent;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.core.Format;
import org.hcasim.fabric.Fabric;
import org.hcasim.fabric.link.Link;
import org.hcasim.hca.device.spec.AdapterSpec.OutOfOrder;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.WorkloadLimits.Limit;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.RunFlows;
import org.hcasim.lab.verdict.probe.RunFlows.FlowOfWorkload;
import org.hcasim.lab.verdict.probe.RunFlows.QpAtSite;
import org.hcasim.lab.verdict.probe.Totals;

/**
 * Finds out whether a congested link is full because routing has put several flows on it, while
 * links that would serve them as well have room.
 */
final class Collisions {
  /** The other links have room if they send, on average, less than this share of what it does. */
  private static final double ROOM = 0.85;

  private static final int NAMED_FLOWS = 4;

  /** The direction of a flow in which its payload goes. */
  private record Way(String workload, QpAtSite from, QpAtSite to) {
    int source() {
      return from.site().address();
    }

    int target() {
      return to.site().address();
    }

    String name() {
      return "%s to %s (QP %s)"
          .formatted(from.site().adapterName(), to.site().adapterName(), from.qpn());
    }
  }

  private final Fabric fabric;
  private final Totals totals;
  private final RunFlows flows;

  Collisions(Fabric fabric, Totals totals, RunFlows flows) {
    this.flows = flows;
    this.fabric = fabric;
    this.totals = totals;
  }

  /** The cause, as a sentence without its full stop, and the remedies. */
  Optional<Limit> on(Link link, JudgedFlow flow) {
    if (!isChosenByFlow(link, flow)) {
      return Optional.empty();
    }
    boolean hashed = flow.keys().text("fabric.routing").equals("ecmp");
    List<Way> ways = waysOver(link, flow).toList();
    List<Link> others = ways.size() < 2 ? List.of() : othersThan(link, ways.get(0));
    double sending = sending(link, flow);
    double mean = others.stream().mapToDouble(each -> sending(each, flow)).average().orElse(1);
    if (mean >= ROOM * sending
        || unavoidable(ways).anyMatch(each -> sending(each, flow) >= ROOM * sending)) {
      return Optional.empty();
    }
    // Moving half of the packets saves at most half of their wait, which a longer cable can
    // outweigh.
    double longerPs =
        others.stream().mapToLong(Link::roundTripPs).average().orElse(0) - link.roundTripPs();
    if (longerPs > flow.workload().queueingShare() * flow.workload().tripPs() / 2) {
      return Optional.empty();
    }
    String cause =
        "%s %s flows on the link %s, which is sending %s of the time, while the %s that could carry them %s %s: %s"
            .formatted(
                hashed ? "A hash collision puts" : "The routes to their destinations put",
                ways.size(),
                link.name(),
                wholePercent(sending),
                Format.count(others.size(), "other link"),
                others.size() == 1 ? "sends" : "average",
                wholePercent(mean),
                names(ways));
    return Optional.of(
        new Limit(
            cause,
            Remedy.list(
                adaptiveRouting(flow),
                flow.limits().multiplyQps(8).filter(unused -> hashed),
                Remedy.setting(flow.keys().set("fabric.routing", "destination")))));
  }

  /** Whether any flow of the judged flow's workload sends its payload over the link. */
  boolean carriesWorkload(Link link, JudgedFlow flow) {
    return waysOver(link, flow).anyMatch(way -> way.workload().equals(flow.workload().path()));
  }

  /** Whether routing keeps flows on this link that other links could carry. */
  boolean hasOthers(Link link, JudgedFlow flow) {
    return isChosenByFlow(link, flow)
        && waysOver(link, flow).limit(1).anyMatch(way -> !othersThan(link, way).isEmpty());
  }

  private static boolean isChosenByFlow(Link link, JudgedFlow flow) {
    String routing = flow.keys().text("fabric.routing");
    return (routing.equals("ecmp") || routing.equals("destination")) && Cabling.joinsSwitches(link);
  }

  /**
   * Every connected workload must then take its packets out of order, which only RC and XRC can.
   */
  static Optional<Remedy> adaptiveRouting(JudgedFlow flow) {
    ScenarioKeys keys = flow.keys();
    List<KeyChange> selective = new ArrayList<>();
    for (String workload : keys.members("workloads")) {
      String type = keys.text(workload + ".qp.type");
      if (type.equals("uc") || type.isEmpty()) {
        return Optional.empty();
      }
      selective.add(keys.set(workload + ".qp.retransmit", "selective").onlyIf(!type.equals("ud")));
    }
    if (!keys.has(flow.workload().path())) {
      return Remedy.inWords(
          Remedy.Kind.SETTING, "set fabric.routing to adaptive, and retransmission to SELECTIVE");
    }
    boolean able =
        Stream.of(flow.source(), flow.target())
            .allMatch(end -> end.adapter().model().spec().outOfOrder() != OutOfOrder.NONE);
    return Remedy.of(
        able ? Remedy.Kind.SETTING : Remedy.Kind.HARDWARE,
        keys.set("fabric.routing", "adaptive"),
        selective);
  }

  private Stream<Way> waysOver(Link link, JudgedFlow judged) {
    long sincePs = fabric.engine().nowPs() - judged.workload().spanPs();
    return flows
        .activeSince(sincePs)
        .flatMap(flow -> ways(flow, judged.keys()))
        .filter(way -> mayCross(way, link));
  }

  /** If each packet finds a path of its own, a flow uses every link of its shortest paths. */
  private boolean mayCross(Way way, Link link) {
    return fabric.paths().areMany(way.source(), way.target())
        ? fabric.paths().hops(way.source(), way.target()).stream()
            .anyMatch(hop -> hop.contains(link))
        : fabric.paths().of(way.source(), way.target(), way.from.view().flowLabel()).contains(link);
  }

  /** The direction that carries only ACKs or read requests is left out. */
  private static Stream<Way> ways(FlowOfWorkload flow, ScenarioKeys keys) {
    String op = keys.text(flow.workload() + ".op");
    Way out = new Way(flow.workload(), flow.source(), flow.target());
    Way back = new Way(flow.workload(), flow.target(), flow.source());
    if (op.equals("rpc") || keys.has(flow.workload() + ".op.read")) {
      return Stream.of(out, back);
    }
    return Stream.of(op.equals("read") ? back : out);
  }

  /** The links that all these flows cross, whatever their routes. */
  private Stream<Link> unavoidable(List<Way> ways) {
    return onlyLinksOfHops(ways.get(0)).stream()
        .filter(link -> ways.stream().allMatch(way -> onlyLinksOfHops(way).contains(link)));
  }

  private Set<Link> onlyLinksOfHops(Way way) {
    return fabric.paths().hops(way.source(), way.target()).stream()
        .filter(hop -> hop.size() == 1)
        .map(hop -> hop.get(0))
        .collect(toSet());
  }

  /** The links that other shortest paths have in this one's place. */
  private List<Link> othersThan(Link link, Way way) {
    return fabric.paths().hops(way.source(), way.target()).stream()
        .filter(hop -> hop.contains(link))
        .flatMap(List::stream)
        .filter(each -> each != link)
        .toList();
  }

  private double sending(Link link, JudgedFlow flow) {
    return flow.share(totals.busyPs(link));
  }

  /** A second QP between two ports is named only if there are too few pairs of them. */
  private static String names(List<Way> ways) {
    Set<List<Integer>> pairs = new HashSet<>();
    List<Way> firsts =
        ways.stream().filter(way -> pairs.add(List.of(way.source(), way.target()))).toList();
    String named =
        Stream.concat(firsts.stream(), ways.stream())
            .distinct()
            .limit(NAMED_FLOWS)
            .map(Way::name)
            .collect(joining(", "));
    return ways.size() > NAMED_FLOWS
        ? named + " and " + (ways.size() - NAMED_FLOWS) + " more"
        : named;
  }
}

package org.hcasim.lab.verdict.probe.fabric;

import static org.hcasim.core.Format.wholePercent;

import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hcasim.core.Format;
import org.hcasim.core.Time;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.Fabric;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.report.Congestion;
import org.hcasim.fabric.report.LinkLoad;
import org.hcasim.fabric.spec.LinkFault;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Where;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.WorkloadLimits.Limit;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.RunFlows;
import org.hcasim.lab.verdict.probe.Totals;

/**
 * The links that a flow uses or is held back by, in both directions. A link counts as {@code
 * congestion} if other senders compete for it, and otherwise as {@code link}.
 */
public final class LinkProbe implements Probe {
  /** A port that is paused or out of credits for less of the time than this is not held back. */
  public static final double BLOCKED_SHARE = 0.03;

  /**
   * Idle ports gain nothing if their traffic must cross a link that is this near to being as full.
   */
  private static final double AS_FULL = 0.95;

  /** A congested link that sends for less of the time than this has room that senders leave. */
  private static final double UNDERUSED = 0.75;

  private static final long LARGEST_BUFFER_BYTES = 16L << 30;
  private static final long FASTEST_INCREASE = 1_000_000_000_000L;

  private final Fabric fabric;
  private final Totals totals;
  private final Collisions collisions;

  public LinkProbe(Fabric fabric, Totals totals, RunFlows flows) {
    this.collisions = new Collisions(fabric, totals, flows);
    this.fabric = fabric;
    this.totals = totals;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    report(flow, flow.source(), flow.target(), evidence);
    if (flow.limits().isAnswered()) {
      report(flow, flow.target(), flow.source(), evidence);
    }
  }

  private void report(JudgedFlow flow, End from, End to, Consumer<Evidence> evidence) {
    int source = from.site().address();
    int target = to.site().address();
    int label = from.qp().flowLabel();
    LinkLoad own = fabric.portLoad(source);
    evidence.accept(busy(flow, own));

    double blocked = flow.share(totals.blockedPs(own));
    double held = blocked > BLOCKED_SHARE ? Math.min(1, sending(flow, own) + blocked) : 0;
    double paced = flow.share(totals.waitedPs(from.qp(), Wait.PACING));
    Congestion congestion = fabric.congestion(source, target, label, flow.serviceLevel());
    if (congestion.cause() == Congestion.Cause.CREDITS) {
      evidence.accept(shortOfCredits(flow, congestion.root(), held));
    } else if (congestion.cause() == Congestion.Cause.RECEIVER && congestion.onPath()) {
      // The target's bus or processing unit is the cause, and its own probe reports it.
      evidence.accept(busy(flow, congestion.root()));
    } else if (!congestion.ownLink() && (flow.limits().isAnswered() || held + paced > 0)) {
      evidence.accept(
          congestion.shared()
              ? congested(flow, congestion, held, paced)
              : busy(flow, congestion.root()));
    }
    if (!flow.limits().isAnswered()) {
      // Switch buffers can take up for a whole run what a later link does not carry.
      fabric.paths().linksOf(source, target, label).stream()
          .skip(1)
          .map(fabric::load)
          .max(Comparator.comparingLong(totals::busyPs))
          .ifPresent(later -> evidence.accept(busy(flow, later).as(Evidence.Role.UNFELT)));
    }
    if (!congestion.shared() && totals.waitedPs(from.qp(), Wait.PACING) > 0) {
      fabric
          .marking(source, target, label, flow.serviceLevel())
          .ifPresent(marking -> evidence.accept(paced(flow, marking.root(), paced)));
    }
  }

  private Evidence busy(JudgedFlow flow, LinkLoad link) {
    double sending = sending(flow, link);
    String cause =
        "The link %s is sending %s of the time".formatted(link.link(), wholePercent(sending));
    return full(flow, Resource.LINK, link, sending, cause, List.of());
  }

  /** A link that has no time to send more. */
  private Evidence full(
      JudgedFlow flow,
      Resource resource,
      LinkLoad load,
      double share,
      String cause,
      List<Remedy> lessSure) {
    ScenarioKeys keys = flow.keys();
    LinkKeys links = new LinkKeys(fabric, keys);
    Link link = links.named(load.link());
    List<String> slowed = links.faults(link, LinkFault.Action.SLOW);
    if (!slowed.isEmpty()) {
      String fault = slowed.get(slowed.size() - 1);
      String text =
          "%s, and %s slowed it to %s at %s"
              .formatted(cause, fault, keys.text(fault + ".rate"), Format.time(links.atPs(fault)));
      return Evidence.busy(
          resource,
          at(load),
          share,
          text,
          Stream.concat(links.restoreRate(link, slowed).stream(), avoid(link, flow).stream())
              .toList());
    }
    int spread = Math.min(flow.source().portsPerUsedPort(), flow.target().portsPerUsedPort());
    if (spread > 1
        && linksOfEveryPort(flow)
            .anyMatch(each -> flow.share(totals.busyPs(each)) >= AS_FULL * share)) {
      spread = 1;
    }
    long mtuBytes = keys.amount("fabric.mtu", Unit.SIZE);
    long adaptersMtuBytes =
        Math.min(
            keys.amount(flow.source().key("adapter.mtu"), Unit.SIZE),
            keys.amount(flow.target().key("adapter.mtu"), Unit.SIZE));
    long payloadBytes = flow.limits().largestPayloadBytes();
    List<Remedy> remedies =
        Remedy.list(
            flow.limits().multiplyQps(spread),
            links.widerUplinks(link).filter(unused -> !links.isSlow(link)),
            links.faster(link),
            avoid(link, flow),
            LinkKeys.repair(links.outagesBeside(link)),
            flow.adjust(Adjustment.FULL_PATH_MTU),
            Remedy.setting(
                keys.raiseTo("fabric.mtu", Unit.SIZE, adaptersMtuBytes)
                    .onlyIf(payloadBytes > mtuBytes),
                keys.raiseTo("fabric.ethernet_mtu", Unit.SIZE, 9000)),
            flow.adjust(Adjustment.LARGER_MESSAGES).filter(unused -> payloadBytes < mtuBytes));
    int idle = flow.source().idlePorts();
    String idlePorts =
        ", while %s of %s %s idle"
            .formatted(
                Format.count(idle, "port"),
                flow.source().atHost().name(),
                idle == 1 ? "stands" : "stand");
    return Evidence.busy(
        resource,
        at(load),
        share,
        cause + (spread > 1 ? idlePorts : "") + cabling(link, links),
        Stream.concat(remedies.stream(), lessSure.stream()).distinct().toList());
  }

  /** What is narrow about the link, as a further clause; empty if nothing is. */
  private String cabling(Link link, LinkKeys links) {
    Cabling cabling = new Cabling(fabric);
    return cabling
            .usualRateAbove(link)
            .map(
                usual ->
                    "; it runs at %s, and most cables %s at %s"
                        .formatted(
                            Unit.RATE.format(links.nominalRate(link.cable().bitsPerSecond())),
                            Cabling.joinsSwitches(link) ? "between switches" : "of hosts",
                            Unit.RATE.format(links.nominalRate(usual))))
            .or(
                () ->
                    cabling
                        .oversubscription(link)
                        .map(
                            each ->
                                "; %s is oversubscribed %s:1"
                                    .formatted(each.leaf(), Format.number(each.ratio()))))
            .orElse("")
        + links.outagesBeside(link).stream()
            .limit(1)
            .map(fault -> "; %s took %s down".formatted(fault, links.keys().text(fault + ".link")))
            .collect(Collectors.joining());
  }

  /** Adaptive routing sends less over a slow link, if other links can take its place. */
  private Optional<Remedy> avoid(Link link, JudgedFlow flow) {
    return new LinkKeys(fabric, flow.keys()).isSlow(link) && collisions.hasOthers(link, flow)
        ? Collisions.adaptiveRouting(flow)
        : Optional.empty();
  }

  /** The links, in both directions, that no choice of ports avoids. */
  private Stream<Link> linksOfEveryPort(JudgedFlow flow) {
    List<Site> sources = Site.allOf(flow.source().site().host());
    List<Site> targets = Site.allOf(flow.target().site().host());
    return IntStream.range(0, Math.max(sources.size(), targets.size()))
        .mapToObj(
            i -> linksOfEveryPath(sources.get(i % sources.size()), targets.get(i % targets.size())))
        .reduce(Sets::intersection)
        .orElseThrow()
        .stream();
  }

  private Set<Link> linksOfEveryPath(Site one, Site other) {
    int a = one.address();
    int b = other.address();
    return Stream.concat(fabric.paths().hops(a, b).stream(), fabric.paths().hops(b, a).stream())
        // Packets that each find their own path use all the links of a hop.
        .filter(hop -> hop.size() == 1 || fabric.paths().areMany(a, b))
        .flatMap(List::stream)
        .collect(Collectors.toSet());
  }

  private Evidence shortOfCredits(JudgedFlow flow, LinkLoad load, double held) {
    double share = Math.max(held, flow.share(totals.busyPs(load) + totals.blockedPs(load)));
    String cause =
        "The link %s waits for credits %s of the time, since they do not cover its round trip"
            .formatted(load.link(), wholePercent(flow.share(totals.blockedPs(load))));
    Link link = new LinkKeys(fabric, flow.keys()).named(load.link());
    long tripBytes = (long) (link.roundTripPs() / Time.psPerByte(link.cable().bitsPerSecond()));
    long now = flow.keys().amount("fabric.buffer", Unit.SIZE);
    long needed = LongMath.ceilingPowerOfTwo(Math.max(2 * now, tripBytes + tripBytes / 4 + 1));
    KeyChange buffer =
        KeyChange.atLeast("fabric.buffer", Unit.SIZE, now, Math.min(LARGEST_BUFFER_BYTES, needed));
    return Evidence.busy(
        Resource.LINK, at(load), share, cause, Remedy.list(Remedy.hardware(buffer)));
  }

  private Evidence congested(JudgedFlow flow, Congestion congestion, double held, double paced) {
    LinkLoad root = congestion.root();
    double sending = sending(flow, root);
    double share = Math.max(sending, Math.max(held, paced));
    ScenarioKeys keys = flow.keys();
    LinkKeys links = new LinkKeys(fabric, keys);
    Link link = links.named(root.link());
    boolean used = congestion.onPath() || collisions.carriesWorkload(link, flow);
    // A slow link is busier than its neighbours with no more than its share of the flows.
    Optional<Limit> collision = links.isSlow(link) ? Optional.empty() : collisions.on(link, flow);
    if (collision.isPresent()) {
      String victim = used ? "" : "; back-pressure from that link holds this flow up";
      return Evidence.busy(
          Resource.CONGESTION,
          at(root),
          share,
          collision.get().reason() + victim + cabling(link, links),
          Stream.concat(
                  collision.get().remedies().stream(),
                  Remedy.list(LinkKeys.repair(links.outagesBeside(link)), links.widerUplinks(link))
                      .stream())
              .toList());
    }
    if (used) {
      String cause =
          "Several senders compete for the link %s, which is sending %s of the time"
              .formatted(root.link(), wholePercent(sending));
      // Packets that each find their own path gain none from more QPs.
      List<Remedy> otherPaths =
          Remedy.list(
              flow.hasManyPaths(fabric)
                  ? Remedy.setting(flow.keys().set("fabric.routing", "adaptive"))
                  : flow.adjust(Adjustment.MORE_QPS).filter(unused -> moreQpsMayGain(keys)));
      if (paced > sending && sending < UNDERUSED) {
        return full(
            flow,
            Resource.CONGESTION,
            root,
            share,
            cause
                + ", since DCQCN holds them below line rate %s of the time"
                    .formatted(wholePercent(paced)),
            Stream.concat(lessPacing(keys).stream(), otherPaths.stream()).toList());
      }
      return full(flow, Resource.CONGESTION, root, share, cause, otherPaths);
    }
    String cause =
        "Back-pressure from the link %s, which this workload does not use, holds it up"
            .formatted(root.link());
    List<Remedy> remedies =
        Remedy.list(
            flow.adjust(Adjustment.OTHER_SERVICE_LEVEL)
                .filter(unused -> keys.amount("fabric.lanes", Unit.NONE) > 1),
            Remedy.setting(
                keys.set("fabric.congestion_control", "dcqcn")
                    .onlyIf(keys.text("fabric.layer").equals("roce"))),
            links.faster(link));
    return Evidence.busy(Resource.CONGESTION, at(root), share, cause, remedies);
  }

  /** They are hashed to further paths, or take a larger share from other workloads. */
  private static boolean moreQpsMayGain(ScenarioKeys keys) {
    return keys.text("fabric.routing").equals("ecmp") || keys.count("workloads") != 1;
  }

  private static Evidence paced(JudgedFlow flow, LinkLoad marking, double share) {
    String cause =
        "DCQCN holds it below line rate %s of the time, after marks that congestion at the link %s caused"
            .formatted(wholePercent(share), marking.link());
    return Evidence.busy(Resource.CONGESTION, at(marking), share, cause, lessPacing(flow.keys()));
  }

  private static List<Remedy> lessPacing(ScenarioKeys keys) {
    return Remedy.list(
        Remedy.setting(
            keys.raise("fabric.ecn.kmin", Unit.SIZE, 4, LARGEST_BUFFER_BYTES),
            keys.raise("fabric.ecn.kmax", Unit.SIZE, 4, LARGEST_BUFFER_BYTES)),
        Remedy.setting(keys.raise("fabric.dcqcn.hyper_increase", Unit.RATE, 8, FASTEST_INCREASE)),
        Remedy.setting(keys.set("fabric.congestion_control", "none")));
  }

  private double sending(JudgedFlow flow, LinkLoad link) {
    return flow.share(totals.busyPs(link));
  }

  private static Where at(LinkLoad link) {
    return new Where(link.link(), "fabric");
  }
}

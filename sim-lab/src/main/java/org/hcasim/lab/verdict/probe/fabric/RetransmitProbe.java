package org.hcasim.lab.verdict.probe.fabric;

import static org.hcasim.core.Format.wholePercent;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hcasim.core.Format;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.Fabric;
import org.hcasim.fabric.report.DropCounts;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Remedy.Kind;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.WorkloadLimits.Limit;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;
import org.hcasim.lab.verdict.probe.Totals;

/** The time that a send queue spends on ACK timeouts, and on sending packets again. */
public final class RetransmitProbe implements Probe {
  /** An ACK timeout is advised no nearer to a message's usual latency than this factor. */
  private static final int TIMEOUT_MARGIN = 8;

  private final Fabric fabric;
  private final Totals totals;

  public RetransmitProbe(Fabric fabric, Totals totals) {
    this.fabric = fabric;
    this.totals = totals;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    QpView qp = flow.source().qp();
    QpView peer = flow.target().qp();
    double share = totals.waitedShare(flow, Wait.RETRANSMIT);
    QpView resending =
        totals.waitedPs(peer, Wait.RETRANSMIT) > totals.waitedPs(qp, Wait.RETRANSMIT) ? peer : qp;
    Limit why = share == 0 ? new Limit("", List.of()) : why(flow, resending);
    String cause =
        "The send queue spends %s of the time on ACK timeouts and on sending again (%s, %s)%s"
            .formatted(
                wholePercent(share),
                Format.count(resending.ackTimeouts(), "timeout"),
                Format.count(resending.retransmittedPackets(), "packet"),
                why.reason());
    evidence.accept(
        new Evidence(
            Resource.RETRANSMIT,
            Role.RETRYING,
            flow.source().atHost(),
            share,
            cause,
            why.remedies()));
  }

  private Limit why(JudgedFlow flow, QpView qp) {
    long leastPs = TIMEOUT_MARGIN * flow.workload().medianLatencyPs();
    boolean isSelective =
        flow.keys().text(flow.workload().path() + ".qp.retransmit").equals("selective");
    Optional<Remedy> selective =
        flow.limits()
            .set("qp.retransmit", "selective", "use selective retransmission")
            .filter(unused -> !isSelective);
    if (qp.rnrNaks() == 0 && isReordered(flow, qp) && (!isSelective || !fabric.hasDropped())) {
      Optional<Remedy> onePath = Remedy.setting(flow.keys().set("fabric.routing", "destination"));
      return new Limit(
          ", since the fabric gives each packet a path of its own, and "
              + (isSelective
                  ? "some come so late that they are taken for lost"
                  : "go-back-N takes each that is overtaken for lost"),
          Remedy.list(ReorderProbe.selectiveForAll(flow).filter(unused -> !isSelective), onePath));
    }
    if (!fabric.hasDropped()) {
      return qp.ackTimeouts() == 0
          ? afterRnrNaks(flow, isReordered(flow, qp) && !isSelective)
          : withoutDrops(flow, leastPs);
    }
    ScenarioKeys keys = flow.keys();
    DropCounts drops = fabric.report().dropsByCause();
    List<String> outages =
        keys.items("faults").stream()
            .filter(fault -> keys.text(fault + ".action").equals("down"))
            .filter(fault -> keys.amount(fault + ".at", Unit.TIME) <= fabric.engine().nowPs())
            .toList();
    Optional<Remedy> sooner =
        flow.limits()
            .ackTimeout(leastPs, longestOutagePs(keys, outages), true)
            .filter(unused -> qp.ackTimeouts() > 0);
    // Every cause of drops must end, since one timeout can take longer than all the rest.
    List<String> reasons = new ArrayList<>();
    List<Optional<Remedy>> cures = new ArrayList<>();
    if (drops.mtu() > 0) {
      reasons.add("packets are larger than the fabric's MTU");
      cures.add(flow.adjust(Adjustment.FITTING_PATH_MTU));
    }
    if (drops.linkDown() + drops.noRoute() > 0) {
      reasons.add(
          outages.stream()
              .findFirst()
              .map(fault -> outage(keys, fault))
              .orElse("packets found no route"));
      cures.add(LinkKeys.repair(outages));
    }
    if (drops.buffer() > 0) {
      reasons.add("buffers overflow");
      cures.add(lossless(keys));
    }
    if (drops.loss() > 0) {
      reasons.add("links lose packets");
    }
    cures.add(noLoss(keys));
    return new Limit(
        ", since " + String.join(" and ", reasons),
        Remedy.list(
            cures.stream().flatMap(Optional::stream).reduce(Remedy::with),
            routedAroundFromStart(keys, outages).filter(unused -> drops.linkDown() > 0),
            sooner,
            selective.filter(unused -> drops.loss() + drops.buffer() > 0),
            flow.adjust(Adjustment.FEWER_IN_FLIGHT).filter(unused -> drops.buffer() > 0)));
  }

  /** On many paths, the count does not tell how many packets were only overtaken. */
  private static Limit afterRnrNaks(JudgedFlow flow, boolean mayBeReordered) {
    Optional<Remedy> selective =
        ReorderProbe.selectiveForAll(flow).filter(unused -> mayBeReordered);
    return new Limit(
        ", after RNR NAKs" + (mayBeReordered ? " or packets that overtook others" : ""),
        flow.limits().receives().remedies().stream()
            .map(each -> selective.map(each::with).orElse(each))
            .toList());
  }

  /** A cable that is down from the start is most likely meant as one that routes avoid already. */
  private static Optional<Remedy> routedAroundFromStart(ScenarioKeys keys, List<String> outages) {
    boolean fromStart =
        outages.stream()
            .allMatch(
                fault ->
                    keys.amount(fault + ".at", Unit.TIME) == 0
                        && keys.text(fault + ".link").contains("<->"));
    String delay = "fabric.reroute_delay";
    return Remedy.setting(
        KeyChange.to(delay, Unit.TIME, keys.amount(delay, Unit.TIME), 0).onlyIf(fromStart));
  }

  private static Limit withoutDrops(JudgedFlow flow, long leastPs) {
    Optional<Remedy> longer = flow.limits().ackTimeout(leastPs, 0, false);
    return longer.isPresent()
        ? new Limit(
            ", although no packet was dropped: the timeout is shorter than a round trip",
            Remedy.list(longer))
        : new Limit(
            ", although the fabric dropped no packet",
            Remedy.list(flow.limits().ackTimeout(leastPs, 0, true)));
  }

  private static String outage(ScenarioKeys keys, String fault) {
    return "%s took the link %s down at %s"
        .formatted(
            fault, keys.text(fault + ".link"), Format.time(keys.amount(fault + ".at", Unit.TIME)));
  }

  /** If the flow has many paths and the fabric drops little, that is why packets go missing. */
  private boolean isReordered(JudgedFlow flow, QpView qp) {

    return qp.retransmittedPackets() > qp.ackTimeouts()
        && flow.hasManyPaths(fabric)
        && (!fabric.hasDropped()
            || flow.source().adapter().view().counters().sequenceNaks > fabric.counters().drops());
  }

  /** A path is down until its link comes up, or else until routes change. */
  private static long longestOutagePs(ScenarioKeys keys, List<String> outages) {
    long longestPs = 0;
    for (String down : outages) {
      long downPs = keys.amount(down + ".at", Unit.TIME);
      long outagePs =
          keys.items("faults").stream()
              .filter(fault -> keys.text(fault + ".action").equals("up"))
              .filter(fault -> keys.text(fault + ".link").equals(keys.text(down + ".link")))
              .mapToLong(fault -> keys.amount(fault + ".at", Unit.TIME) - downPs)
              .filter(laterPs -> laterPs > 0)
              .min()
              .orElse(keys.amount("fabric.reroute_delay", Unit.TIME));
      longestPs = Math.max(longestPs, outagePs);
    }
    return longestPs;
  }

  private static Optional<Remedy> noLoss(ScenarioKeys keys) {
    List<KeyChange> changes =
        Stream.concat(Stream.of("fabric"), keys.items("fabric.links").stream())
            .map(owner -> owner + ".loss")
            .filter(loss -> keys.number(loss, Unit.FRACTION) > 0)
            .map(loss -> KeyChange.set(loss, "0"))
            .toList();
    return Remedy.ofAll(Kind.HARDWARE, changes);
  }

  private static Optional<Remedy> lossless(ScenarioKeys keys) {
    if (keys.text("fabric.flow_control").equals("pfc")) {
      // Left out, both are as large as each cable needs.
      return Remedy.setting(
              keys.set("fabric.pfc.headroom", "null"), keys.set("fabric.buffer", "null"))
          .or(() -> Remedy.setting(keys.set("fabric.buffer", "null")));
    }
    return Remedy.setting(
        keys.set("fabric.flow_control", keys.text("fabric.layer").equals("ib") ? "credit" : "pfc"));
  }
}

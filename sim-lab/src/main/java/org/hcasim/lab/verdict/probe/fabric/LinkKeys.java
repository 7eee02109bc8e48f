package org.hcasim.lab.verdict.probe.fabric;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.Fabric;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.fabric.spec.LinkFault;
import org.hcasim.fabric.spec.LinkRates;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Remedy.Kind;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;

/** The keys that set a link's rate, and the faults that have struck it. */
public record LinkKeys(Fabric fabric, ScenarioKeys keys) {
  private static final long GBPS = 1_000_000_000;
  private static final List<Integer> IB_GBPS = List.of(20, 40, 56, 100, 200, 400, 800);
  private static final List<Integer> ETHERNET_GBPS = List.of(10, 25, 50, 100, 200, 400, 800);

  Link named(String name) {
    return fabric.links().stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** The links that a flow takes now, from one end to the other. */
  public List<Link> path(End from, End to) {
    List<String> names =
        fabric.route(from.site().address(), to.site().address(), from.qp().flowLabel());
    return fabric.links().stream()
        .filter(each -> names.contains(each.name()))
        .sorted(Comparator.comparingInt(each -> names.indexOf(each.name())))
        .toList();
  }

  /** Raises every rate that is no higher than this link's, since those would be the limit next. */
  Optional<Remedy> faster(Link link) {
    long usual = new Cabling(fabric).usualRateAbove(link).map(this::nominalRate).orElse(0L);
    List<KeyChange> changes = new ArrayList<>();
    Stream.concat(
            Stream.of("fabric.rate", "fabric.uplink_rate"),
            keys.items("fabric.links").stream().map(item -> item + ".rate"))
        .filter(path -> keys.has(path) && dataRate(path) <= link.cable().bitsPerSecond())
        .forEach(
            path -> changes.add(keys.raiseTo(path, Unit.RATE, usual > 0 ? usual : nextRate(path))));
    if (changes.isEmpty()) {
      // The link is an uplink, whose rate follows from these keys.
      return halveOversubscription();
    }
    return Remedy.ofAll(Kind.HARDWARE, changes);
  }

  /** Doubles the uplinks of an oversubscribed leaf, and leaves the hosts' cables as they are. */
  Optional<Remedy> widerUplinks(Link link) {
    if (new Cabling(fabric).oversubscription(link).isEmpty()) {
      return Optional.empty();
    }
    return halveOversubscription()
        .or(
            () ->
                Remedy.hardware(
                    keys.raiseTo("fabric.uplink_rate", Unit.RATE, nextRate("fabric.uplink_rate"))));
  }

  /** The spines stay, so that each flow keeps its path. */
  private Optional<Remedy> halveOversubscription() {
    double ratio = keys.number("fabric.oversubscription", Unit.NONE);
    return Remedy.hardware(
        new KeyChange(
                "fabric.oversubscription", KeyChange.Direction.LOWER, Format.number(ratio / 2))
            .onlyIf(ratio > 0),
        KeyChange.set("fabric.spines", keys.text("fabric.spines"))
            .onlyIf(keys.has("fabric.spines")));
  }

  /** Whether it runs below the rate of its like, as cabled or since a fault. */
  boolean isSlow(Link link) {
    long restoredPs =
        faults(link, LinkFault.Action.UP).stream().mapToLong(this::atPs).max().orElse(-1);
    return faults(link, LinkFault.Action.SLOW).stream().anyMatch(each -> atPs(each) > restoredPs)
        || new Cabling(fabric).usualRateAbove(link).isPresent();
  }

  /** The paths of the faults with this action that have struck the link by now. */
  List<String> faults(Link link, LinkFault.Action action) {
    return keys.items("faults").stream()
        .filter(fault -> keys.text(fault + ".action").equals(Names.of(action)))
        .filter(fault -> atPs(fault) <= fabric.engine().nowPs())
        .filter(fault -> fabric.cablesNamed(keys.text(fault + ".link")).contains(link.cable()))
        .toList();
  }

  /** For a link between switches: the faults that keep other such links down. */
  List<String> outagesBeside(Link link) {
    return fabric.links().stream()
        .filter(each -> each.isDown() && Cabling.joinsSwitches(each) && Cabling.joinsSwitches(link))
        .flatMap(each -> faults(each, LinkFault.Action.DOWN).stream())
        .distinct()
        .toList();
  }

  long atPs(String fault) {
    return keys.amount(fault + ".at", Unit.TIME);
  }

  /** The scenario as if these faults had not happened: a link that is up stays up. */
  static Optional<Remedy> repair(List<String> faults) {
    return Remedy.ofAll(
        Kind.HARDWARE,
        faults.stream().map(fault -> KeyChange.set(fault + ".action", "up")).toList());
  }

  /** The scenario as if these faults had left the link at its own rate. */
  Optional<Remedy> restoreRate(Link link, List<String> faults) {
    long ownRate = nominalRate(link.cable().bitsPerSecond());
    List<KeyChange> changes =
        faults.stream().map(fault -> keys.raiseTo(fault + ".rate", Unit.RATE, ownRate)).toList();
    return Remedy.ofAll(Kind.HARDWARE, changes);
  }

  /** The rate that a scenario states for a cable of this data rate. */
  long nominalRate(double dataRate) {
    return Stream.concat(IB_GBPS.stream(), Stream.of(10))
        .map(gbps -> gbps * GBPS)
        .filter(rate -> LinkRates.dataRate(layer(), rate) == dataRate)
        .findFirst()
        .orElse((long) dataRate);
  }

  private double dataRate(String path) {
    return LinkRates.dataRate(layer(), keys.amount(path, Unit.RATE));
  }

  /** The next rate that is sold, at least a third above this one, if there is one. */
  private long nextRate(String path) {
    long now = keys.amount(path, Unit.RATE);
    return (layer() == Layer.IB ? IB_GBPS : ETHERNET_GBPS)
        .stream()
            .map(gbps -> gbps * GBPS)
            .filter(rate -> 3 * rate >= 4 * now)
            .findFirst()
            .orElse(now);
  }

  private Layer layer() {
    return keys.text("fabric.layer").equals(Names.of(Layer.IB)) ? Layer.IB : Layer.ROCE;
  }
}

package org.hcasim.lab.verdict.probe.fabric;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.hcasim.fabric.Fabric;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.Node;

/** How the rate of a link compares with those of the fabric's other cables. */
record Cabling(Fabric fabric) {
  /** A leaf whose hosts can send {@code ratio} times as much as its uplinks carry. */
  record Oversubscription(String leaf, double ratio) {}

  /** Fewer cables than this show no usual rate. */
  private static final int FEW_CABLES = 3;

  private static final double NOTABLY_OVERSUBSCRIBED = 1.05;

  /**
   * The data rate of most cables of this link's kind, if its own is lower. The two kinds are those
   * between switches and those of hosts.
   */
  Optional<Double> usualRateAbove(Link link) {
    List<Link> alike =
        fabric.links().stream().filter(each -> joinsSwitches(each) == joinsSwitches(link)).toList();
    return alike.stream().collect(groupingBy(Cabling::rate, counting())).entrySet().stream()
        .filter(links -> 2 * links.getValue() > alike.size() && links.getValue() >= 2 * FEW_CABLES)
        .map(Map.Entry::getKey)
        .filter(usual -> usual > rate(link))
        .findFirst();
  }

  /** Of the leaf that this link joins to a switch without hosts. */
  Optional<Oversubscription> oversubscription(Link link) {
    List<Node> leaves =
        Stream.of(link.from(), link.to()).filter(end -> capacity(end, false) > 0).toList();
    if (!joinsSwitches(link) || leaves.size() != 1) {
      return Optional.empty();
    }
    Node leaf = leaves.get(0);
    return Optional.of(
            new Oversubscription(
                leaf.vertex().name(), capacity(leaf, false) / capacity(leaf, true)))
        .filter(each -> each.ratio() >= NOTABLY_OVERSUBSCRIBED);
  }

  private double capacity(Node from, boolean toSwitches) {
    return fabric.links().stream()
        .filter(each -> each.from() == from && each.to().isSwitch() == toSwitches)
        .mapToDouble(Cabling::rate)
        .sum();
  }

  static boolean joinsSwitches(Link link) {
    return link.from().isSwitch() && link.to().isSwitch();
  }

  private static double rate(Link link) {
    return link.cable().bitsPerSecond();
  }
}

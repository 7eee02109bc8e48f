package org.hcasim.fabric;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.Finding;
import org.hcasim.core.Time;
import org.hcasim.core.Timer;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.fabric.LinkFault.Action;

/** Takes cables down, brings them up and slows them. A fault still to come keeps no run going. */
final class Faults {

  private static final Pattern BOTH_ENDS =
      Pattern.compile("(.+?)\\s*<?->\\s*(.+?)(?:\\s*#(\\d{1,6}))?");

  private record Planned(LinkFault fault, Timer timer) {}

  private final Wiring wiring;
  private final Network network;
  private final List<Planned> planned = new ArrayList<>();

  /** By the name of either end; filled for the first fault. */
  private final ListMultimap<String, Cable> cablesAt = ArrayListMultimap.create();

  Faults(Wiring wiring) {
    this.wiring = wiring;
    network = wiring.network;
  }

  boolean isEmpty() {
    return planned.isEmpty();
  }

  List<Finding> findings() {
    return planned.stream()
        .filter(each -> each.timer().isRunning())
        .map(
            each ->
                new Finding(
                    Finding.Kind.NO_EFFECT,
                    network.scheduler.nowPs(),
                    "The fault on "
                        + each.fault().link()
                        + " at "
                        + Time.format(each.fault().atPs())
                        + " has no effect: the run ended before it."))
        .toList();
  }

  void plan(LinkFault fault) {
    if (cablesAt.isEmpty()) {
      for (Cable cable : wiring.cables) {
        cablesAt.put(cable.forward.from.name, cable);
        cablesAt.put(cable.forward.to.name, cable);
      }
    }
    List<Cable> cables = find(fault.link().strip(), wiring.hostNames.get());
    Long rate = fault.rate();
    if ((rate != null) != (fault.action() == Action.SLOW)) {
      throw new BadKeyException(
          "rate",
          rate == null
              ? "the action slow needs the rate to slow to"
              : "a rate goes only with the action slow");
    }
    for (Cable cable : cables) {
      if (rate != null && LinkRates.dataRate(network.layer, rate) > cable.bitsPerSecond) {
        throw new BadKeyException(
            "rate",
            "this would speed the link up: it carries " + LinkRates.format(cable.bitsPerSecond));
      }
    }
    planned.add(
        new Planned(fault, at(fault.atPs(), () -> cables.forEach(cable -> apply(fault, cable)))));
  }

  private Timer at(long timePs, Runnable action) {
    Timer timer = Timer.background(network.scheduler, action);
    timer.startAt(timePs);
    return timer;
  }

  private void apply(LinkFault fault, Cable cable) {
    Long rate = fault.rate();
    if (rate != null) {
      cable.setRate(LinkRates.dataRate(network.layer, rate));
      return;
    }
    boolean down = fault.action() == Action.DOWN;
    long nowPs = network.scheduler.nowPs();
    if (down) {
      endCreditStalls(cable.forward, nowPs);
      endCreditStalls(cable.backward, nowPs);
    } else {
      cable.setRate(cable.bitsPerSecond);
    }
    cable.setDown(down);
    if (cable.forward.from instanceof Switch && cable.forward.to instanceof Switch) {
      at(nowPs + requireNonNullElse(network.spec.rerouteDelayPs(), 0L), () -> reroute(cable, down));
    }
  }

  private static void endCreditStalls(Link link, long nowPs) {
    for (Lane lane : link.usedLanes()) {
      if (lane instanceof CreditLane credited) {
        credited.endStall(nowPs);
      }
    }
  }

  /** A cable that is back before routes have followed its failure is never withdrawn. */
  private void reroute(Cable cable, boolean down) {
    if (cable.down == down && cable.withdrawn != down) {
      cable.withdrawn = down;
      network.withdrawnCables += down ? 1 : -1;
      wiring.paths.forget();
    }
  }

  private List<Cable> find(String link, HostNames hosts) {
    Matcher ends = BOTH_ENDS.matcher(link);
    if (!ends.matches()) {
      List<Cable> cables =
          hosts.select(link, "link").stream()
              .flatMap(List::stream)
              .map(port -> port.out().cable)
              .distinct()
              .toList();
      if (cables.isEmpty()) {
        throw new BadKeyException(
            "link", "\"" + link + "\" is neither a host nor two ends; " + suggestion(link, link));
      }
      return cables;
    }
    String a = nodeName(ends.group(1), hosts);
    String b = nodeName(ends.group(2), hosts);
    int ordinal = ends.group(3) == null ? 1 : Integer.parseInt(ends.group(3));
    for (Cable cable : cablesAt.get(a)) {
      if (cable.ordinal == ordinal && touches(cable, b) && !a.equals(b)) {
        return List.of(cable);
      }
    }
    throw new BadKeyException(
        "link", "this fabric has no link \"" + link + "\"; " + suggestion(a, b));
  }

  private static String nodeName(String text, HostNames hosts) {
    List<List<HostPort>> selected = hosts.select(text, "link");
    return selected.size() == 1 && selected.get(0).size() == 1 ? selected.get(0).get(0).name : text;
  }

  private static boolean touches(Cable cable, String node) {
    return cable.forward.from.name.equals(node) || cable.forward.to.name.equals(node);
  }

  private String suggestion(String a, String b) {
    List<Cable> near = cablesAt.get(cablesAt.containsKey(a) ? a : b);
    List<Cable> shown = near.isEmpty() ? wiring.cables : near;
    List<String> names =
        shown.subList(Math.max(0, shown.size() - 3), shown.size()).stream()
            .map(Cable::name)
            .toList();
    return "there are links such as \"" + String.join("\", \"", names) + "\"";
  }
}

package org.hcasim.fabric;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.hcasim.core.Engine;
import org.hcasim.core.Finding;
import org.hcasim.core.Format;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.routing.Routes;
import org.hcasim.fabric.spec.LinkFault;
import org.hcasim.fabric.topology.Cable;
import org.hcasim.fabric.topology.CableNames;
import org.hcasim.fabric.topology.FabricGraph;

/** Takes cables down, brings them up and slows them. A fault still to come keeps no run going. */
final class Faults {
  private final FabricConfig config;
  private final Supplier<CableNames> cableNames;
  private final List<Link> links;
  private final Routes routes;
  private final Engine engine;
  private final List<LinkFault> toCome = new ArrayList<>();
  private boolean isEmpty = true;

  /** The links are both directions of each cable, in the order of the cables. */
  Faults(FabricConfig config, FabricGraph graph, List<Link> links, Routes routes, Engine engine) {
    this.config = config;
    this.cableNames = Suppliers.memoize(() -> new CableNames(graph));
    this.links = links;
    this.routes = routes;
    this.engine = engine;
  }

  boolean isEmpty() {
    return isEmpty;
  }

  List<Finding> findings() {
    return toCome.stream().map(this::tooLate).toList();
  }

  private Finding tooLate(LinkFault fault) {
    return new Finding(
        Finding.Kind.NO_EFFECT,
        engine.nowPs(),
        "The fault on %s at %s has no effect: the run ended before it."
            .formatted(fault.link(), Format.time(fault.atPs())));
  }

  List<Cable> cablesNamed(String name) {
    return cableNames.get().find(name.strip());
  }

  void plan(LinkFault fault) {
    List<Cable> cables = cablesNamed(fault.link());
    Long rate = fault.nominalBitsPerSecond();
    if ((rate != null) != (fault.action() == LinkFault.Action.SLOW)) {
      throw new BadKeyException(
          "rate",
          rate == null
              ? "the action slow needs the rate to slow to"
              : "a rate goes only with the action slow");
    }
    for (Cable cable : cables) {
      if (rate != null && config.cables().bitsPerSecond(rate) > cable.bitsPerSecond()) {
        throw new BadKeyException(
            "rate",
            "this would speed the link up: it carries " + Format.rate(cable.bitsPerSecond()));
      }
    }
    isEmpty = false;
    toCome.add(fault);
    engine.at(
        fault.atPs(),
        () -> {
          toCome.remove(fault);
          cables.forEach(cable -> apply(fault, cable));
        });
  }

  private void apply(LinkFault fault, Cable cable) {
    List<Link> both = Link.ofCable(links, cable);
    if (fault.action() == LinkFault.Action.SLOW) {
      both.forEach(
          link -> link.setRate(config.cables().bitsPerSecond(fault.nominalBitsPerSecond())));
      return;
    }
    boolean down = fault.action() == LinkFault.Action.DOWN;
    if (!down) {
      both.forEach(link -> link.setRate(cable.bitsPerSecond()));
    }
    both.forEach(link -> link.setDown(down));
    both.forEach(Link::serve);
    if (both.stream().allMatch(link -> link.from().isSwitch())) {
      engine.at(engine.nowPs() + config.rerouteDelayPs(), () -> reroute(both.get(0), down));
    }
  }

  /** Routes do not change if the cable has changed back in the meantime. */
  private void reroute(Link link, boolean down) {
    if (link.isDown() == down) {
      routes.setWithdrawn(link.cable(), down);
    }
  }
}

package org.hcasim.lab.workload.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.fabric.Fabric;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Site;

/** Picks a port at each of two hosts, between which there is a route. */
public final class PortChooser {
  /** The two ends of a connection. */
  public record Ports(Site source, Site target) {}

  private final Fabric fabric;
  private final String key;
  private final Map<Host, List<Site>> sites = new HashMap<>();

  /** Two hosts without any route are put down to {@code key}. */
  public PortChooser(Fabric fabric, String key) {
    this.fabric = fabric;
    this.key = key;
  }

  /** The ports with these numbers in {@link Site#allOf}, or the next ones that have a route. */
  public Ports choose(Host from, int fromPort, Host to, int toPort) {
    List<Site> sources = sites.computeIfAbsent(from, Site::allOf);
    List<Site> targets = sites.computeIfAbsent(to, Site::allOf);
    for (int tried = 0; tried < sources.size() * targets.size(); tried++) {
      Site source = sources.get((fromPort + tried / targets.size()) % sources.size());
      Site target = targets.get((toPort + tried) % targets.size());
      if (fabric.connects(source.address(), target.address())) {
        return new Ports(source, target);
      }
    }
    throw new BadKeyException(
        key, "no route leads from %s to %s; see fabric.topology".formatted(from.name(), to.name()));
  }
}

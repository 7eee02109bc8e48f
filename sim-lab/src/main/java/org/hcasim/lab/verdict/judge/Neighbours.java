package org.hcasim.lab.verdict.judge;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.Trigger;
import org.hcasim.lab.verdict.probe.JudgedFlow;

/** Faster links speed the other workloads up too, which then fill the hosts' shared hardware. */
final class Neighbours {
  private static final double SOON_FILLED = 0.6;
  private static final Set<Resource> SHARED =
      EnumSet.of(Resource.BUS, Resource.MEMORY, Resource.ADAPTER, Resource.CACHE);
  private static final List<String> LINK_RATES =
      List.of("fabric.rate", "fabric.uplink_rate", "fabric.oversubscription");

  private Neighbours() {}

  static List<Evidence> risks(JudgedFlow flow, List<Evidence> measured) {
    if (flow.keys().count("workloads") <= 1) {
      return List.of();
    }
    return measured.stream()
        .filter(each -> each.role() == Role.BUSY && SHARED.contains(each.resource()))
        .filter(each -> each.share() >= SOON_FILLED)
        .flatMap(each -> LINK_RATES.stream().map(Trigger::of).map(each::atRiskFrom))
        .toList();
  }
}

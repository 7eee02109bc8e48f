package org.hcasim.lab.verdict.probe.host;

import static org.hcasim.core.Format.wholePercent;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.hcasim.core.Format;
import org.hcasim.core.Time;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.Fabric;
import org.hcasim.lab.cluster.HostSelector;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.JudgedFlow.End;
import org.hcasim.lab.verdict.probe.Probe;

/** The time for which a fault stopped the threads at one of the flow's ends, if they went on. */
public final class StoppedHostProbe implements Probe {
  private final Fabric fabric;

  public StoppedHostProbe(Fabric fabric) {
    this.fabric = fabric;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    for (String fault : flow.keys().items("faults")) {
      if (flow.keys().has(fault + ".host") && flow.keys().has(fault + ".duration")) {
        report(flow, fault, flow.source(), Resource.CPU, evidence);
        if (flow.feelsReceiver()) {
          report(flow, fault, flow.target(), Resource.RECEIVER, evidence);
        }
      }
    }
  }

  private void report(
      JudgedFlow flow, String fault, End end, Resource resource, Consumer<Evidence> evidence) {
    ScenarioKeys keys = flow.keys();
    long atPs = keys.amount(fault + ".at", Unit.TIME);
    long durationPs = keys.amount(fault + ".duration", Unit.TIME);
    long nowPs = fabric.engine().nowPs();
    long measuredPs =
        Math.min(nowPs, atPs + durationPs) - Math.max(atPs, nowPs - flow.workload().spanPs());
    if (measuredPs <= 0 || end.threads().isEmpty() || !strikes(keys, fault, end)) {
      return;
    }
    double share = flow.share(measuredPs);
    String cause =
        "The threads of %s stand still %s of the time, since %s stopped them at %s"
            .formatted(end.atHost().name(), wholePercent(share), fault, Format.time(atPs));
    List<Remedy> remedies =
        Remedy.list(
            Remedy.setting(KeyChange.atMost(fault + ".duration", Unit.TIME, durationPs, Time.NS)));
    evidence.accept(new Evidence(resource, Role.RETRYING, end.atHost(), share, cause, remedies));
  }

  private static boolean strikes(ScenarioKeys keys, String fault, End end) {
    HostSelector hosts = HostSelector.parse(keys.text(fault + ".host"));
    String group = end.site().groupPath().substring("hosts.".length());
    int count = (int) keys.amount(end.key("count"), Unit.NONE);
    return Names.match(hosts.group(), List.of(group)) != null
        && hosts.indices(Map.of(group, count)).stream()
            .anyMatch(
                index -> HostSelector.hostName(group, index, count).equals(end.atHost().name()));
  }
}

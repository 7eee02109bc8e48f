package org.hcasim.lab.verdict.probe.queue;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.Fabric;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;

/** The settings with which a run completes only by its timing, so that any change may end it. */
public final class FragilityProbe implements Probe {
  /** For RNR NAKs, that is without end. */
  private static final int MOST_RETRIES = 7;

  private final Fabric fabric;

  public FragilityProbe(Fabric fabric) {
    this.fabric = fabric;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    ScenarioKeys keys = flow.keys();
    Risks risks = new Risks(flow, evidence);
    for (String workload : keys.members("workloads")) {
      if (!List.of("rc", "xrc").contains(keys.text(workload + ".qp.type"))) {
        continue;
      }
      if (hasFewReceives(keys, workload)) {
        risks.report(
            workload + " fails if its sender outruns its receiver",
            mostRetries(keys, workload + ".qp.rnr_retry"));
      }
      // The judged workload's own losses are its limit, or a reason to withhold the values.
      if (fabric.hasDropped() && !workload.equals(flow.workload().path())) {
        risks.report(
            workload + " fails if it loses a few packets in a row",
            mostRetries(keys, workload + ".qp.retry_cnt"));
      }
    }
    if (keys.text(flow.workload().path() + ".qp.type").equals("uc")
        && flow.limits().awaitsReceiver()
        && List.of("spray", "adaptive").contains(keys.text("fabric.routing"))) {
      risks.report(
          "It stalls if one of its packets overtakes another",
          Remedy.setting(keys.set("fabric.routing", "destination")));
    }
    risks.report(
        "It stalls if its receiver once runs out of receives",
        flow.adjust(Adjustment.RECEIVES_AGAINST_STALL));
    risks.report(
        "At a higher rate, all its messages may complete within the warm-up",
        flow.adjust(Adjustment.SHORTER_WARMUP));
  }

  private static Optional<Remedy> mostRetries(ScenarioKeys keys, String path) {
    return Remedy.software(keys.raiseTo(path, Unit.NONE, MOST_RETRIES));
  }

  private static boolean hasFewReceives(ScenarioKeys keys, String workload) {
    return keys.has(workload + ".receiver.depth")
        && keys.amount(workload + ".receiver.depth", Unit.NONE)
            <= 2 * keys.amount(workload + ".depth", Unit.NONE);
  }

  private record Risks(JudgedFlow flow, Consumer<Evidence> evidence) {
    void report(String cause, Optional<Remedy> guard) {
      guard.ifPresent(
          remedy ->
              evidence.accept(
                  new Evidence(
                      Resource.RETRANSMIT,
                      Role.FRAGILE,
                      flow.target().atHost(),
                      0,
                      cause,
                      List.of(remedy))));
    }
  }
}

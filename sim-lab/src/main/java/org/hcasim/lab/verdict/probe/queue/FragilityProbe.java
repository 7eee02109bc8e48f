package org.hcasim.lab.verdict.probe.queue;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.hcasim.core.Time;
import org.hcasim.core.param.Unit;
import org.hcasim.fabric.Fabric;
import org.hcasim.lab.verdict.Adjustment;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.Trigger;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;

/** The settings with which a run completes only by its timing, so that any change may end it. */
public final class FragilityProbe implements Probe {
  /** For RNR NAKs, that is without end. */
  private static final int MOST_RETRIES = 7;

  private static final int MOST_GROWTH_OF_WORK = 4;

  private final Fabric fabric;

  public FragilityProbe(Fabric fabric) {
    this.fabric = fabric;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    ScenarioKeys keys = flow.keys();
    Risks risks = new Risks(flow, evidence);
    risks.report(
        "It stalls if its receiver once runs out of receives",
        flow.adjust(Adjustment.RECEIVES_AGAINST_STALL));
    risks.report(
        "It fails once more reads are outstanding than the other end serves",
        flow.adjust(Adjustment.EQUAL_READ_LIMITS));
    risks.report(
        "A message may come before the first receive is posted",
        flow.adjust(Adjustment.RECEIVES_FROM_START)
            .filter(unused -> flow.limits().isAnswered() && flow.source().qp().rnrNaks() == 0));
    risks.report(
        "At a higher rate, all its messages may complete within the warm-up",
        flow.adjust(Adjustment.SHORTER_WARMUP));
    for (String workload : keys.members("workloads")) {
      switch (keys.text(workload + ".qp.type")) {
        case "rc", "xrc" -> reportRetries(workload, risks);
        case "uc", "ud" -> reportDrops(workload, risks);
        default -> {}
      }
    }
    reportTimeLimit(flow, evidence);
  }

  private void reportRetries(String workload, Risks risks) {
    ScenarioKeys keys = risks.flow.keys();
    if (hasFewReceives(keys, workload)) {
      risks.report(
          workload + " fails if its sender outruns its receiver",
          mostRetries(keys, workload + ".qp.rnr_retry"));
    }
    // The judged workload's own losses are its limit, or a reason to withhold the values.
    if (fabric.hasDropped() && !workload.equals(risks.flow.workload().path())) {
      risks.report(
          workload + " fails if it loses a few packets in a row",
          mostRetries(keys, workload + ".qp.retry_cnt"));
    }
  }

  /** Nothing sends a dropped message again, so a workload that waits for it stalls. */
  private static void reportDrops(String workload, Risks risks) {
    ScenarioKeys keys = risks.flow.keys();
    boolean calls = keys.text(workload + ".op").equals("rpc");
    if (!calls && !keys.text(workload + ".pattern").startsWith("ring")) {
      return;
    }
    if (keys.text(workload + ".qp.type").equals("uc")
        && List.of("spray", "adaptive").contains(keys.text("fabric.routing"))) {
      risks.report(
          workload + " stalls if one of its packets overtakes another",
          workload.equals(risks.flow.workload().path())
              ? Remedy.setting(keys.set("fabric.routing", "destination"))
              // Other routes for a neighbour's sake could cost more than the change gains.
              : Remedy.ofAll(
                  Remedy.Kind.SOFTWARE,
                  List.of(
                      keys.set(workload + ".qp.type", "rc"),
                      keys.set(workload + ".qp.retransmit", "selective"))));
    }
    if (calls && !workload.equals(risks.flow.workload().path())) {
      risks.report(
          workload + " stalls if a call finds no receive",
          Remedy.software(
              keys.raiseTo(
                  workload + ".receiver.depth",
                  Unit.NONE,
                  keys.amount(workload + ".depth", Unit.NONE))));
    }
  }

  /** With a set number of messages for each QP, more QPs or larger messages are more work. */
  private void reportTimeLimit(JudgedFlow flow, Consumer<Evidence> evidence) {
    ScenarioKeys keys = flow.keys();
    String workload = flow.workload().path();
    KeyChange later =
        keys.raiseTo(
            "time_limit",
            Unit.TIME,
            MOST_GROWTH_OF_WORK
                * LongMath.divide(fabric.engine().nowPs(), Time.US, RoundingMode.CEILING)
                * Time.US);
    if (later.moves() && !keys.has(workload + ".duration")) {
      Evidence risk =
          Evidence.busy(
              Resource.UNKNOWN,
              flow.source().atHost(),
              0,
              "More work may not end within time_limit",
              Remedy.list(Remedy.of(Remedy.Kind.MEASUREMENT, later, List.of())));
      evidence.accept(risk.atRiskFrom(Trigger.of(workload + ".size")));
      evidence.accept(risk.atRiskFrom(Trigger.of(workload + ".qps")));
    }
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

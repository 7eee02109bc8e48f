package org.hcasim.lab.verdict.probe.queue;

import java.util.List;
import java.util.function.Consumer;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;

/**
 * The workloads that give up after a number of RNR NAKs and have few receives to spare. Any change
 * of pace can let a message arrive before its receive, and so fail the run.
 */
public final class RnrRetryProbe implements Probe {
  private static final int ENDLESS = 7;

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    ScenarioKeys keys = flow.keys();
    for (String workload : keys.members("workloads")) {
      KeyChange endless = keys.raiseTo(workload + ".qp.rnr_retry", Unit.NONE, ENDLESS);
      if (endless.moves() && hasFewReceives(keys, workload)) {
        evidence.accept(
            new Evidence(
                Resource.RETRANSMIT,
                Role.FRAGILE,
                flow.target().atHost(),
                0,
                workload + " fails if its sender outruns its receiver",
                Remedy.list(Remedy.software(endless))));
      }
    }
  }

  private static boolean hasFewReceives(ScenarioKeys keys, String workload) {
    return List.of("rc", "xrc").contains(keys.text(workload + ".qp.type"))
        && keys.has(workload + ".receiver.depth")
        && keys.amount(workload + ".receiver.depth", Unit.NONE)
            <= 2 * keys.amount(workload + ".depth", Unit.NONE);
  }
}

package org.hcasim.lab.verdict.probe.fabric;

import java.util.List;
import java.util.function.Consumer;
import org.hcasim.fabric.Fabric;
import org.hcasim.fabric.report.Deadlock;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.Evidence.Where;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;

/** A cycle of switches that wait for each other's buffers, if the flow still has work. */
public final class DeadlockProbe implements Probe {
  private final Fabric fabric;

  public DeadlockProbe(Fabric fabric) {
    this.fabric = fabric;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {
    if (flow.source().qp().waitingFor() != Wait.IDLE) {
      fabric.deadlock().ifPresent(deadlock -> evidence.accept(of(deadlock)));
    }
  }

  /**
   * The finding says how to break the cycle, which takes other cables or several workloads' keys.
   */
  private static Evidence of(Deadlock deadlock) {
    Where where = new Where(String.join(" -> ", deadlock.switches()), "fabric");
    String cause = deadlock.finding().text().replaceFirst("\\.$", "");
    return new Evidence(Resource.CONGESTION, Role.DEADLOCK, where, 1, cause, List.of());
  }
}

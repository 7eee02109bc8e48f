package org.hcasim.lab.verdict.probe.fabric;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.hcasim.fabric.Fabric;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.Evidence.Role;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.probe.JudgedFlow;
import org.hcasim.lab.verdict.probe.Probe;

/**
 * Go-back-N where each packet takes a path of its own. More load makes more packets overtake each
 * other, and one ACK timeout then costs more than any change gains.
 */
public final class ReorderProbe implements Probe {
  private static final Set<String> RELIABLE = Set.of("rc", "xrc");

  private final Fabric fabric;

  public ReorderProbe(Fabric fabric) {
    this.fabric = fabric;
  }

  @Override
  public void report(JudgedFlow flow, Consumer<Evidence> evidence) {

    if (goesBackN(flow.keys(), flow.workload().path()) && flow.hasManyPaths(fabric)) {
      evidence.accept(
          new Evidence(
              Resource.RETRANSMIT,
              Role.AT_RISK,
              flow.source().atHost(),
              0,
              "Go-back-N takes each packet that is overtaken for lost",
              Remedy.list(selectiveForAll(flow))));
    }
  }

  /**
   * Selective retransmission for this workload, and for the others: under its added load, one that
   * stayed with go-back-N could use up its retries.
   */
  static Optional<Remedy> selectiveForAll(JudgedFlow flow) {
    ScenarioKeys keys = flow.keys();
    List<KeyChange> others =
        keys.members("workloads").stream()
            .filter(workload -> goesBackN(keys, workload))
            .map(workload -> keys.set(workload + ".qp.retransmit", "selective"))
            .toList();
    return flow.limits()
        .set("qp.retransmit", "selective", "use selective retransmission")
        .map(own -> own.changes().isEmpty() ? own : own.with(new Remedy(own.kind(), others, "")));
  }

  private static boolean goesBackN(ScenarioKeys keys, String workload) {
    return (RELIABLE.contains(keys.text(workload + ".qp.type")) || keys.has(workload + ".programs"))
        && keys.text(workload + ".qp.retransmit").equals("go_back_n");
  }
}

package org.hcasim.lab.workload;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hcasim.core.Finding;
import org.hcasim.hca.device.observe.AdapterView;
import org.hcasim.hca.node.Adapter;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.verdict.wording.FailureText;
import org.hcasim.lab.verdict.wording.StallText;
import org.hcasim.lab.verdict.wording.Vocabulary;
import org.hcasim.lab.workload.meter.Workload;

/** Concludes the workloads of a run that is over, and works out its outcome and findings. */
record RunReview(Cluster cluster, Map<String, Workload> workloads, RunEnd end) {
  RunReport report() {
    Map<String, WorkloadReport> reports = new LinkedHashMap<>();
    List<Finding> findings = new ArrayList<>();
    workloads.forEach(
        (name, workload) -> {
          reports.put(
              name,
              new WorkloadReport(
                  workload.conclude(),
                  workload.meter().latencyNs(),
                  workload.verdict(),
                  workload.printed()));
          findings.addAll(workload.failures());
        });
    boolean overrun = adapters().anyMatch(this::hasFatalOverrun);
    Outcome outcome = outcome(overrun || !findings.isEmpty());
    adapters()
        .flatMap(adapter -> adapter.findings().stream())
        .map(this::reworded)
        .map(each -> outcome == Outcome.COMPLETED ? FailureText.inCompletedRun(each) : each)
        .forEach(findings::add);
    for (Workload workload : workloads.values()) {
      if (!workload.isFinished() && !end.isStuck()) {
        findings.add(
            StallText.outOfTime(
                workload.meter().path(), workload.progress(), cluster.engine().nowPs()));
      } else if (!workload.isFinished() && !overrun) {
        findings.addAll(workload.explainStall());
      }
    }
    workloads.values().forEach(workload -> findings.addAll(workload.findings()));
    cluster.fabric().findings().stream().map(this::reworded).forEach(findings::add);
    return new RunReport(outcome, findings, reports);
  }

  private boolean hasFatalOverrun(AdapterView adapter) {
    return adapter.overrunCqs().stream()
        .anyMatch(
            cqn ->
                workloads.values().stream().noneMatch(each -> each.judgesOverrunOf(adapter, cqn)));
  }

  private Outcome outcome(boolean failed) {
    if (failed) {
      return Outcome.FAILED;
    } else if (end.allFinished()) {
      return Outcome.COMPLETED;
    }
    return end.isStuck() ? Outcome.STALLED : Outcome.TIME_LIMIT;
  }

  /** A finding of an adapter or of the fabric, naming no key that the run's workloads lack. */
  private Finding reworded(Finding finding) {
    return Vocabulary.reword(
        finding, workloads.values().stream().map(Workload::vocabulary).collect(toSet()));
  }

  private Stream<AdapterView> adapters() {
    return cluster.hosts().stream().flatMap(host -> host.adapters().stream()).map(Adapter::view);
  }
}

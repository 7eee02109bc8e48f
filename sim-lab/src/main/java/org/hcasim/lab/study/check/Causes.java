package org.hcasim.lab.study.check;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.hcasim.core.Finding;
import org.hcasim.core.Format;
import org.hcasim.core.param.KeyPath;
import org.hcasim.core.param.Names;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Bottleneck;
import org.hcasim.lab.verdict.Resource;

/** What a run itself says about why it failed its check. */
final class Causes {
  private static final int MAX_WARNINGS = 3;
  private static final int MAX_STAGES = 3;

  private Causes() {}

  /** What holds back each workload that missed an expectation, and then the run's warnings. */
  static List<String> of(Result result, Judgement judgement) {
    List<String> causes = new ArrayList<>();
    if (!judgement.failedUnexpectedly()) {
      result
          .fields()
          .workloads()
          .forEach((name, workload) -> causes.addAll(of(name, workload, judgement)));
    }
    result
        .fields()
        .findingTexts(Finding.Kind.WARNING)
        .limit(MAX_WARNINGS)
        .forEach(text -> causes.add("warning: " + text));
    return causes;
  }

  private static List<String> of(String name, WorkloadResult workload, Judgement judgement) {
    List<String> missed =
        judgement.missed().stream()
            .map(check -> check.expectation().path())
            .filter(path -> KeyPath.covers("workloads." + name, path))
            .toList();
    long latencies = missed.stream().filter(Causes::isLatency).count();
    List<String> causes = new ArrayList<>();
    if (latencies > 0 && workload.messages() > 0) {
      causes.add("the longest stages of " + name + " are, on average, " + longestStages(workload));
    }
    Bottleneck limit = workload.bottleneck();
    // That the load is carried explains a rate, but not a latency.
    if (limit != null
        && missed.size() > (limit.resource() == Resource.OFFERED_LOAD ? latencies : 0)) {
      causes.add(
          "the bottleneck of %s is %s: %s"
              .formatted(name, Names.of(limit.resource()), limit.explanation()));
    }
    return causes;
  }

  private static boolean isLatency(String path) {
    return KeyPath.covers("workloads.*.latency_ns", path)
        || KeyPath.covers("workloads.*.operations.*.latency_ns", path);
  }

  private static String longestStages(WorkloadResult workload) {
    return workload.stagesNs().entrySet().stream()
        .sorted(Collections.reverseOrder(Map.Entry.comparingByValue()))
        .limit(MAX_STAGES)
        .map(stage -> Names.of(stage.getKey()) + " " + Format.nanoseconds(stage.getValue()))
        .collect(Collectors.joining(", "));
  }
}

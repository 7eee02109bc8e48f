package org.hcasim.lab.report.run;

import static org.hcasim.lab.report.WorkloadFields.bottleneck;
import static org.hcasim.lab.report.WorkloadFields.resource;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hcasim.core.Finding;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.lab.report.page.Answer;
import org.hcasim.lab.report.page.Page.Tone;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.RunResult;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Bottleneck;

/** What a run's page leads with: whatever went wrong, and otherwise what the workloads achieved. */
final class RunAnswer {
  private static final int MAX_WORKLOADS = 8;

  /** A message this many times slower than the median was held up, and not merely queued. */
  private static final double HELD_UP = 100;

  /** Such a message leads the page if it took this share of its workload's time. */
  private static final double HELD_UP_SHARE = 0.25;

  private final RunResult result;
  private final Judgement judgement;
  private final Map<String, WorkloadResult> workloads;
  private final List<String> sentences = new ArrayList<>();

  private RunAnswer(RunResult result, Judgement judgement) {
    this.result = result;
    this.judgement = judgement;
    workloads = result.workloads();
  }

  static Answer of(RunResult result, Judgement judgement) {
    return new RunAnswer(result, judgement).answer();
  }

  /** Whether a workload ended in errors, was left unfinished or was held up. */
  static boolean isInTrouble(WorkloadResult workload) {
    return workload.hasErrors() || workload.flows().unfinished() != null || wasHeldUp(workload);
  }

  private static boolean wasHeldUp(WorkloadResult workload) {
    double longestNs = workload.latencyNs().max();
    return longestNs >= HELD_UP * workload.latencyNs().p50()
        && longestNs >= HELD_UP_SHARE * workload.durationNs()
        && List.of("receiver", "retransmit").contains(resource(workload));
  }

  private Answer answer() {
    boolean completed = result.outcome() == Outcome.COMPLETED;
    if (completed) {
      workloads.entrySet().stream()
          .filter(each -> wasHeldUp(each.getValue()))
          .limit(MAX_WORKLOADS)
          .forEach(each -> sentences.add(delay(each.getKey(), each.getValue())));
    } else {
      failure();
    }
    judgement.missed().forEach(check -> sentences.add("Missed: " + check.text() + "."));
    Tone tone =
        !sentences.isEmpty() ? Tone.BAD : judgement.checks().isEmpty() ? Tone.NEUTRAL : Tone.GOOD;
    if (completed) {
      achievements();
    }
    sentences.removeIf(String::isEmpty);
    return new Answer(tone, sentences);
  }

  private void failure() {
    String ended =
        result.outcome() == Outcome.TIME_LIMIT
            ? "reached its time_limit"
            : Names.of(result.outcome());
    sentences.add(
        "The run "
            + ended
            + " after "
            + Format.nanoseconds(result.simulatedNs())
            + (judgement.failedUnexpectedly() ? "." : ", as the scenario expects."));
    result.findingTexts(Finding.Kind.FAILURE, Finding.Kind.STALL).limit(2).forEach(sentences::add);
  }

  private static String delay(String name, WorkloadResult workload) {
    return "Workload %s was held up: its slowest message took %s of the %s that it ran."
        .formatted(
            name,
            Format.nanoseconds(workload.latencyNs().max()),
            Format.nanoseconds(workload.durationNs()));
  }

  private void achievements() {
    if (workloads.size() != 1) {
      double gbps =
          workloads.values().stream()
              .mapToDouble(WorkloadResult::gbps)
              .filter(Double::isFinite)
              .sum();
      sentences.add(
          "%s workloads completed in %s; their rates add up to %s Gb/s."
              .formatted(
                  workloads.size(), Format.nanoseconds(result.simulatedNs()), Format.digits(gbps)));
    }
    if (workloads.size() <= MAX_WORKLOADS) {
      workloads.forEach((name, workload) -> sentences.add(achievement(name, workload)));
    }
    if (workloads.size() == 1) {
      sentences.add(bottleneck(workloads.values().iterator().next(), Bottleneck::explanation));
    }
  }

  private static String achievement(String name, WorkloadResult workload) {
    String resource = resource(workload);
    if (workload.messages() == 0) {
      return "No message of workload " + name + " was measured.";
    }
    String ofMessages =
        "runs at %s Gb/s with a median latency of %s"
            .formatted(
                Format.digits(workload.gbps()), Format.nanoseconds(workload.latencyNs().p50()));
    return "Workload "
        + name
        + " "
        + CollectivePanels.achievement(workload.extras()).orElse(ofMessages)
        + (resource.isEmpty() ? "." : "; its bottleneck is " + resource + ".");
  }
}

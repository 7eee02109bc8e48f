package org.hcasim.lab.report.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.StatJson;
import org.hcasim.fabric.report.FabricCounters;
import org.hcasim.lab.report.WorkloadFields;
import org.hcasim.lab.result.Expectation;
import org.hcasim.lab.result.FindingEntry;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.workload.AllReduceResult;
import org.hcasim.lab.result.workload.CollectiveResult;
import org.hcasim.lab.result.workload.FlowsResult;
import org.hcasim.lab.result.workload.OperationResult;
import org.hcasim.lab.result.workload.RangeResult;
import org.hcasim.lab.result.workload.Stage;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.result.workload.WorkloadResult.Latency;
import org.hcasim.lab.verdict.Bottleneck;

/** A result as text for a terminal. */
public final class Summary {
  private static final int WIDTH = 100;
  private static final int LABEL_WIDTH = 14;
  private static final int BAR_WIDTH = 30;
  private static final int MAX_WORKLOADS = 12;
  private static final int MAX_FINDINGS = 20;
  private static final int MAX_OPERATIONS = 12;

  private final StringBuilder text = new StringBuilder();

  private Summary() {}

  public static String of(Result result, Judgement judgement) {
    Summary summary = new Summary();
    summary.heading(result);
    Map<String, WorkloadResult> workloads = result.fields().workloads();
    workloads.entrySet().stream()
        .limit(MAX_WORKLOADS)
        .forEach(
            each ->
                summary.workload(
                    each.getKey(), each.getValue(), OperationWords.keysOf(result, each.getKey())));
    summary.more(workloads.size() - MAX_WORKLOADS, "workloads");
    summary.fabric(result.fields().fabric().counters());
    summary.findings(result.fields().findings());
    summary.expectations(judgement.checks());
    return summary.text.toString();
  }

  /** Why the exit status is not 0; empty if it is. */
  public static String ofMisses(Judgement judgement) {
    Summary summary = new Summary();
    if (judgement.failedUnexpectedly()) {
      summary.line(
          "hcasim: the outcome is "
              + Names.of(judgement.outcome())
              + "; see the result's findings.");
    }
    judgement.missed().forEach(check -> summary.line("hcasim: missed: " + check.text()));
    return summary.text.toString();
  }

  private void heading(Result result) {
    String ended =
        switch (result.outcome()) {
          case COMPLETED -> "completed in ";
          case FAILED -> "FAILED (outcome failed) after ";
          case STALLED -> "STALLED (outcome stalled) after ";
          case TIME_LIMIT -> "UNFINISHED (outcome time_limit) after ";
        };
    line(
        result.name()
            + ": "
            + ended
            + Format.nanoseconds(result.fields().simulatedNs())
            + " of simulated time");
  }

  private void workload(String name, WorkloadResult workload, JsonNode keys) {
    line("");
    line(
        name
            + ": "
            + Format.count(workload.messages())
            + (keys.has("operations") ? " operations, " : " messages, ")
            + Format.count(workload.bytes())
            + " bytes");
    if (workload.messages() > 0) {
      row(
          label("gbps"),
          withUnit(workload.gbps(), "gbps") + ", " + withUnit(workload.mpps(), "mpps"));
      latency(workload.latencyNs());
      stages(workload.stagesNs(), workload.latencyNs().mean());
    }
    RangeResult range = workload.range();
    if (range != null) {
      List<Double> medianNs = range.latencyNs().p50();
      row(
          "80% range",
          Format.format(
                  "%s to %s, %s to %s, median latency %s to %s",
                  Format.number(range.gbps().get(0)),
                  withUnit(range.gbps().get(1), "gbps"),
                  Format.number(range.mpps().get(0)),
                  withUnit(range.mpps().get(1), "mpps"),
                  Format.nanoseconds(medianNs.get(0)),
                  Format.nanoseconds(medianNs.get(1)))
              + ofOwnFigure(range));
    }
    if (workload.flows().count() > 1) {
      row(label("flows"), ofFlows(workload.flows()));
    }
    extras(workload.extras());
    ProgramLines.of(workload.extras()).forEach(each -> row(each.getKey(), each.getValue()));
    operations(workload.extras(), keys);
    if (workload.hasErrors()) {
      row(label("statuses"), counts(Maps.filterValues(workload.statuses(), count -> count > 0)));
    }
    Bottleneck bottleneck = workload.bottleneck();
    if (bottleneck != null) {
      row(label("bottleneck"), Names.of(bottleneck.resource()) + ": " + bottleneck.explanation());
    }
  }

  private void operations(WorkloadExtras extras, JsonNode keys) {
    if (extras.schedule() != null) {
      row("schedule", OperationWords.describe(extras.schedule()));
    }
    Map<String, OperationResult> operations = requireNonNullElse(extras.operations(), Map.of());
    for (Map.Entry<String, OperationResult> each :
        Iterables.limit(operations.entrySet(), MAX_OPERATIONS)) {
      row("operation", each.getKey() + ": " + OperationWords.describe(each.getValue()));
      List<String> steps = OperationWords.stepNames(keys, each.getKey(), each.getValue());
      for (int step = 0; steps.size() > 1 && step < steps.size(); step++) {
        String time = Format.nanoseconds(each.getValue().stepsNs().get(step));
        line(
            " ".repeat(LABEL_WIDTH + 2) + Strings.padStart(time, 10, ' ') + "  " + steps.get(step));
      }
    }
    more(operations.size() - MAX_OPERATIONS, "operations");
  }

  private void extras(WorkloadExtras extras) {
    AllReduceResult allreduce = extras.allreduce();
    if (allreduce != null && !Double.isNaN(allreduce.timeNs())) {
      row(
          label("allreduce"),
          Format.nanoseconds(allreduce.timeNs())
              + " each; algorithm "
              + withUnit(allreduce.algbwGbps(), "allreduce.algbw_gbps")
              + ", bus "
              + withUnit(allreduce.busbwGbps(), "allreduce.busbw_gbps"));
    }
    CollectiveResult collective = extras.collective();
    if (collective != null && !Double.isNaN(collective.timeNs())) {
      row(
          "collective",
          "%s each; bus %s (%s GB/s); %s, %s, %s"
              .formatted(
                  Format.nanoseconds(collective.timeNs()),
                  withUnit(collective.busbwGbps(), "collective.busbw_gbps"),
                  Format.number(collective.busbwGbps() / Byte.SIZE),
                  collective.algorithm(),
                  collective.protocol(),
                  Format.count(collective.channels(), "channel")));
    }
    if (extras.dropped() != null && extras.dropped() > 0) {
      row(label("dropped"), Format.count(extras.dropped()) + " messages at the receiver");
    }
  }

  /** Such as {@code 5 QPs, 2 unfinished, each from 0 to 24 Gb/s; fairness 0.6}. */
  static String ofFlows(FlowsResult flows) {
    StringBuilder words = new StringBuilder(Format.count(flows.count()) + " QPs");
    if (flows.unfinished() != null) {
      words.append(", " + Format.count(flows.unfinished()) + " unfinished");
    }
    if (flows.failed() != null) {
      words.append(", " + Format.count(flows.failed()) + " failed");
    }
    if (flows.gbps() != null && flows.fairness() != null && !flows.fairness().isNaN()) {
      words.append(", each from " + Format.number(flows.gbps().min()));
      words.append(" to " + withUnit(flows.gbps().max(), "flows.gbps.max"));
      words.append("; fairness " + Format.number(flows.fairness()));
    }
    return words.toString();
  }

  private static String label(String field) {
    return Ascii.toLowerCase(WorkloadFields.label(field));
  }

  private static String withUnit(double value, String field) {
    return Format.number(value) + " " + WorkloadFields.unit(field).symbol();
  }

  private void latency(Latency latency) {
    row(
        label("latency_ns"),
        String.join(
            ", ",
            "min " + Format.nanoseconds(latency.min()),
            "p50 " + Format.nanoseconds(latency.p50()),
            "p99 " + Format.nanoseconds(latency.p99()),
            "p99.9 " + Format.nanoseconds(latency.p999()),
            "max " + Format.nanoseconds(latency.max())));
  }

  private void stages(Map<Stage, Double> stages, double meanNs) {
    if (meanNs <= 0) {
      return;
    }
    row("time went to", "(of a mean latency of " + Format.nanoseconds(meanNs) + ")");
    for (Map.Entry<Stage, Double> stage : stages.entrySet()) {
      double share = stage.getValue() / meanNs;
      if (share > 0) {
        String figures =
            Strings.padEnd(Names.of(stage.getKey()), LABEL_WIDTH - 2, ' ')
                + Strings.padStart(Format.nanoseconds(stage.getValue()), 10, ' ')
                + Strings.padStart(Math.round(share * 100) + "%", 6, ' ');
        line(
            ("    " + figures + "  " + "#".repeat((int) Math.round(share * BAR_WIDTH)))
                .stripTrailing());
      }
    }
  }

  private void fabric(FabricCounters counters) {
    line("");
    wrap(
        "fabric: ",
        counts(
            Maps.filterEntries(
                StatJson.numbers(counters),
                each -> each.getValue() >= 1 || each.getKey().equals("drops"))));
  }

  private static String counts(Map<String, ? extends Number> counts) {
    return counts.entrySet().stream()
        .map(each -> each.getKey() + " " + Format.count(each.getValue().longValue()))
        .collect(Collectors.joining(", "));
  }

  private void findings(List<FindingEntry> findings) {
    if (!findings.isEmpty()) {
      line("");
      line("findings");
      findings.stream()
          .limit(MAX_FINDINGS)
          .forEach(each -> row(Names.of(each.kind()), each.text()));
      more(findings.size() - MAX_FINDINGS, "findings");
    }
  }

  private void expectations(List<Expectation.Check> checks) {
    if (!checks.isEmpty()) {
      line("");
      line("expectations");
      checks.forEach(check -> row(check.met() ? "met" : "MISSED", check.text()));
    }
  }

  private void more(int count, String what) {
    if (count > 0) {
      line("... and " + count + " more " + what + " in result.json");
    }
  }

  private void row(String label, String value) {
    wrap("  " + Strings.padEnd(label, LABEL_WIDTH, ' '), value);
  }

  private void wrap(String start, String value) {
    Format.wrap(start, Names.printable(value), WIDTH).lines().forEach(this::line);
  }

  private void line(String line) {
    text.append(Names.printable(line)).append('\n');
  }

  private static String ofOwnFigure(RangeResult range) {
    if (range.busbwGbps() != null) {
      return "; bus %s to %s"
          .formatted(
              Format.number(range.busbwGbps().get(0)),
              withUnit(range.busbwGbps().get(1), "collective.busbw_gbps"));
    }
    return range.finishNs() == null
        ? ""
        : "; schedule %s to %s"
            .formatted(
                Format.nanoseconds(range.finishNs().get(0)),
                Format.nanoseconds(range.finishNs().get(1)));
  }
}

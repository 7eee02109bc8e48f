package org.hcasim.lab.report.run;

import static org.hcasim.lab.report.WorkloadFields.bottleneck;
import static org.hcasim.lab.report.WorkloadFields.resource;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.hcasim.core.Format;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.StatField;
import org.hcasim.core.stat.StatUnit;
import org.hcasim.fabric.watch.FabricLoad;
import org.hcasim.lab.cluster.HostLabels;
import org.hcasim.lab.report.WorkloadFields;
import org.hcasim.lab.report.fabric.WatchPanels;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Page.Width;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.result.Expectation;
import org.hcasim.lab.result.FindingEntry;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.ResultSchema;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.verdict.Bottleneck;
import org.jspecify.annotations.Nullable;

/** The page of one run. */
public final class RunPage {
  private static final int MAX_CHARTED_WORKLOADS = 64;
  private static final int MAX_FINDINGS = 100;
  private static final List<String> OVERVIEW =
      List.of("messages", "gbps", "mpps", "latency_ns.p50", "latency_ns.p99");

  private RunPage() {}

  /** Without the picture of the fabric, which a result alone cannot give. */
  public static String html(Result result, Judgement judgement) {
    return html(result, judgement, null);
  }

  public static String html(Result result, Judgement judgement, @Nullable FabricLoad load) {
    Map<String, WorkloadResult> workloads = result.fields().workloads();
    Page page =
        RunAnswer.of(result.fields(), judgement).open("Run", result.name(), result.description());
    if (workloads.size() == 1) {
      WorkloadPanels.figures(page, result, workloads.keySet().iterator().next());
    } else {
      page.table(Width.FULL, "Workloads", "", overview(result));
    }
    findings(page, result.fields().findings());
    Map<String, WorkloadResult> charted = charted(workloads);
    if (charted.size() < workloads.size()) {
      page.note(
          "The charts show "
              + charted.size()
              + " workloads, those in trouble first; result.json has all.");
    }
    if (workloads.size() > 1) {
      page.chart(
          Width.FULL,
          "Throughput of each workload over time",
          "",
          WorkloadPanels.throughput(Maps.transformValues(charted, WorkloadResult::timeline)));
    }
    charted
        .entrySet()
        .forEach(
            each -> {
              if (workloads.size() > 1) {
                page.heading("Workload " + each.getKey());
                explain(page, each.getValue());
              }
              CollectivePanels.add(page, each.getValue().extras());
              WorkloadPanels.add(page, each.getValue(), result.latencies().get(each.getKey()));
              OperationPanels.add(
                  page, each.getValue().extras(), OperationWords.keysOf(result, each.getKey()));
              WatchPanels.addFlows(page, each.getValue());
            });
    FabricPanels.add(page, result.fields(), load);
    expectations(page, judgement.checks());
    String labels = new HostLabels(result.fields().scenario()).listing();
    if (!labels.isEmpty()) {
      page.listing("Your names for the hosts and their ports", labels);
    }
    String scenario = JsonText.pretty(result.fields().scenario());
    return page.listing("The scenario, with every default filled in", scenario).html();
  }

  private static Map<String, WorkloadResult> charted(Map<String, WorkloadResult> workloads) {
    return ImmutableMap.copyOf(
        workloads.entrySet().stream()
            .sorted(Comparator.comparing(each -> !RunAnswer.isInTrouble(each.getValue())))
            .limit(MAX_CHARTED_WORKLOADS)
            .toList());
  }

  private static void explain(Page page, WorkloadResult workload) {
    if (workload.bottleneck() != null) {
      page.note(workload.bottleneck().explanation());
    }
  }

  private static Table overview(Result result) {
    List<String> headers = new ArrayList<>(List.of("Workload"));
    OVERVIEW.forEach(field -> headers.add(WorkloadFields.header(field)));
    headers.add(WorkloadFields.header("bottleneck.resource"));
    headers.add(WorkloadFields.header("bottleneck.where"));
    Table table = new Table(headers);
    result
        .fields()
        .workloads()
        .forEach(
            (name, workload) -> {
              List<String> cells = new ArrayList<>(List.of(name));
              for (String field : OVERVIEW) {
                Metric metric = Metric.of(name, field);
                double value = metric.in(result);
                cells.add(
                    metric.unit() == StatUnit.NS ? metric.format(value) : Format.digits(value));
              }
              cells.addAll(List.of(resource(workload), bottleneck(workload, Bottleneck::where)));
              table.row(cells, false);
            });
    return table;
  }

  private static void findings(Page page, List<FindingEntry> findings) {
    Table table =
        new Table(
            ResultSchema.declared("findings.*").children().stream().map(StatField::label).toList());
    findings.stream()
        .limit(MAX_FINDINGS)
        .forEach(
            finding ->
                table.row(
                    Names.of(finding.kind()),
                    Format.nanoseconds(finding.timeNs()),
                    finding.text()));
    if (!table.isEmpty()) {
      String more =
          findings.size() > MAX_FINDINGS
              ? "The first " + MAX_FINDINGS + "; result.json has all."
              : "";
      page.table(Width.FULL, "Findings", more, table);
    }
  }

  private static void expectations(Page page, List<Expectation.Check> checks) {
    Table table = new Table("Verdict", "Expectation");
    checks.forEach(
        check -> table.row(List.of(check.met() ? "met" : "missed", check.text()), !check.met()));
    if (!table.isEmpty()) {
      page.table(Width.FULL, "Expectations", "", table);
    }
  }
}

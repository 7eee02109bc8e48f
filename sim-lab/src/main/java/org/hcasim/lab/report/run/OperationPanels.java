package org.hcasim.lab.report.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hcasim.core.Format;
import org.hcasim.core.TimeScale;
import org.hcasim.lab.report.page.BarChart;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Scale;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.report.page.XyChart;
import org.hcasim.lab.result.workload.OperationResult;
import org.hcasim.lab.result.workload.ScheduleResult;
import org.hcasim.lab.result.workload.WorkloadExtras;
import org.hcasim.lab.result.workload.WorkloadResult;

/** The parts of a run's page that show named operations, and a schedule. */
final class OperationPanels {
  private static final int CHARTED_OPERATIONS = 8;

  private OperationPanels() {}

  static void add(Page page, WorkloadExtras extras, JsonNode keys) {
    if (extras.operations() != null) {
      operations(page, extras.operations(), keys);
    }
    if (extras.schedule() != null) {
      ranks(page, extras.schedule());
    }
  }

  private static void operations(
      Page page, Map<String, OperationResult> operations, JsonNode keys) {
    Table table =
        new Table("Operation", "Count", "Mpps", "Mean", "p50", "p90", "p95", "p99", "p99.9");
    operations.forEach(
        (name, operation) -> {
          WorkloadResult.Latency latency = operation.latencyNs();
          table.row(
              name,
              Format.count(operation.messages()),
              Format.digits(operation.mpps()),
              Format.nanoseconds(latency.mean()),
              Format.nanoseconds(latency.p50()),
              Format.nanoseconds(latency.p90()),
              Format.nanoseconds(latency.p95()),
              Format.nanoseconds(latency.p99()),
              Format.nanoseconds(latency.p999()));
        });
    page.table(Page.Width.FULL, "Operations", "The latency of each whole operation.", table);
    operations.entrySet().stream()
        .filter(each -> each.getValue().stepsNs().size() > 1)
        .limit(CHARTED_OPERATIONS)
        .forEach(each -> steps(page, each.getKey(), each.getValue(), keys));
  }

  private static void steps(Page page, String name, OperationResult operation, JsonNode keys) {
    TimeScale unit = TimeScale.suiting(operation.latencyNs().mean() / 10);
    BarChart chart = new BarChart("Time", unit.symbol());
    List<String> names = OperationWords.stepNames(keys, name, operation);
    for (int step = 0; step < names.size(); step++) {
      chart.bar(names.get(step), operation.stepsNs().get(step) / unit.ns(), false);
    }
    page.chart(
        Page.Width.HALF,
        "Steps of " + name,
        "The mean time of each. Steps with the same first number run side by side.",
        chart);
  }

  private static void ranks(Page page, ScheduleResult schedule) {
    if (Double.isNaN(schedule.finishNs()) || schedule.ranks() < 2) {
      return;
    }
    TimeScale unit = TimeScale.suiting(schedule.finishNs());
    List<XyChart.Point> points = new ArrayList<>();
    schedule
        .rankFinishNs()
        .forEach(ns -> points.add(new XyChart.Point(points.size(), ns / unit.ns())));
    page.chart(
        Page.Width.HALF,
        "When each rank ended",
        OperationWords.describe(schedule) + ".",
        new XyChart(Scale.linear("Rank", ""), Scale.linear("Time", unit.symbol()))
            .line("end", points));
  }
}

package org.hcasim.lab.report.run;

import static org.hcasim.lab.report.WorkloadFields.header;
import static org.hcasim.lab.report.WorkloadFields.label;
import static org.hcasim.lab.report.WorkloadFields.unit;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.hcasim.core.Format;
import org.hcasim.core.TimeScale;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.StatUnit;
import org.hcasim.lab.report.Percentiles;
import org.hcasim.lab.report.page.BarChart;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Page.Width;
import org.hcasim.lab.report.page.Scale;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.report.page.XyChart;
import org.hcasim.lab.report.page.XyChart.Point;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.workload.FlowsResult;
import org.hcasim.lab.result.workload.FlowsResult.SlowFlow;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.result.workload.WorkloadResult.Throughput;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.verdict.Bottleneck;
import org.hcasim.lab.verdict.Resource;
import org.jspecify.annotations.Nullable;

/** The charts of one workload's result. */
final class WorkloadPanels {
  private static final int LISTED_FLOWS = 8;
  private static final List<String> FIGURES =
      List.of("gbps", "mpps", "latency_ns.p50", "latency_ns.p99", "messages");

  private WorkloadPanels() {}

  static void figures(Page page, Result result, String workload) {
    for (String field : FIGURES) {
      double value = Metric.of(workload, field).in(result);
      if (unit(field) == StatUnit.NS) {
        TimeScale scale = TimeScale.suiting(value);
        page.figure(
            label(field),
            Format.digits(value / scale.ns()),
            Double.isNaN(value) ? "" : scale.symbol());
      } else {
        page.figure(label(field), Format.digits(value), unit(field).symbol());
      }
    }
  }

  static void add(Page page, WorkloadResult workload, @Nullable Histogram latencies) {
    if (workload.latencyNs().mean() > 0) {
      TimeScale unit = TimeScale.suiting(workload.latencyNs().max());
      page.chart(
          Width.HALF,
          "Latency by percentile",
          "From the post, or from when it was due, to the poll that retires it.",
          Percentiles.chart(unit)
              .line("latency", Percentiles.points(workload.latencyNs(), latencies, unit)));
      stages(page, workload);
      if (workload.bottleneck() != null) {
        utilization(page, workload.bottleneck());
      }
    }
    timeline(page, workload.timeline());
    statuses(page, workload);
    flows(page, workload.flows());
  }

  private static void stages(Page page, WorkloadResult workload) {
    double meanNs = workload.latencyNs().mean();

    TimeScale unit = TimeScale.suiting(meanNs / 10);
    BarChart chart = new BarChart("Time", unit.symbol());
    workload.stagesNs().forEach((stage, ns) -> chart.step(Names.of(stage), ns / unit.ns()));
    page.chart(
        Width.HALF,
        "Where the time went",
        "The mean time in each stage of a request; together they are its latency.",
        chart.total("mean latency", meanNs / unit.ns()));
  }

  private static void utilization(Page page, Bottleneck bottleneck) {
    Map<Resource, Double> shares = bottleneck.utilization();
    BarChart chart = new BarChart("Share of the time", "%");
    shares.entrySet().stream()
        .sorted(Comparator.comparingDouble(share -> -share.getValue()))
        .forEach(
            share ->
                chart.bar(
                    Names.of(share.getKey()),
                    Math.round(1000 * share.getValue()) / 10.0,
                    share.getKey() == bottleneck.resource()));
    if (!shares.isEmpty()) {
      page.chart(
          Width.HALF,
          label("bottleneck.utilization"),
          "Time busy or waited for. "
              + (shares.containsKey(bottleneck.resource())
                  ? "The bottleneck is in orange"
                  : "The bottleneck, " + Names.of(bottleneck.resource()) + ", is none of these")
              + "; next would be "
              + Names.of(bottleneck.next())
              + ".",
          chart);
    }
  }

  private static void timeline(Page page, Throughput timeline) {
    if (!timeline.gbps().isEmpty()) {
      page.chart(
          Width.HALF,
          "Throughput over time",
          "Payload moved in each " + Format.nanoseconds(timeline.intervalNs()) + ".",
          throughput(Map.of("throughput", timeline)));
    }
  }

  /** A line for each name. */
  static XyChart throughput(Map<String, Throughput> timelines) {
    TimeScale unit =
        TimeScale.suiting(
            timelines.values().stream()
                .mapToDouble(each -> each.startNs() + each.intervalNs() * each.gbps().size())
                .max()
                .orElse(0));
    XyChart chart =
        XyChart.overTime(
            unit, Scale.linear(label("timeline.gbps"), unit("timeline.gbps").symbol()));
    timelines.forEach(
        (name, timeline) -> {
          List<Point> points = new ArrayList<>();
          for (int i = 0; i < timeline.gbps().size(); i++) {
            points.add(
                new Point(
                    (timeline.startNs() + (i + 0.5) * timeline.intervalNs()) / unit.ns(),
                    timeline.gbps().get(i)));
          }
          chart.line(name, points);
        });
    return chart;
  }

  private static void statuses(Page page, WorkloadResult workload) {
    if (workload.hasErrors()) {
      Table table = new Table("Status", "Requests");
      workload.statuses().forEach((status, count) -> table.row(status, Format.count(count)));
      page.table(Width.HALF, "Completions", "", table);
    }
  }

  private static void flows(Page page, FlowsResult flows) {
    if (flows.count() < 2 || flows.slowest() == null) {
      return;
    }
    Table table =
        new Table(
            Stream.of("from", "to", "gbps", "completion_ns", "mean_latency_ns", "max_latency_ns")
                .map(field -> header("flows.slowest.*." + field))
                .toList());
    for (SlowFlow flow : Iterables.limit(flows.slowest(), LISTED_FLOWS)) {
      table.row(
          flow.from(),
          flow.to(),
          Format.digits(flow.gbps()),
          flow.state() == null ? Format.nanoseconds(flow.completionNs()) : Names.of(flow.state()),
          Format.nanoseconds(flow.meanLatencyNs()),
          Format.nanoseconds(flow.maxLatencyNs()));
    }
    page.table(Width.FULL, label("flows.slowest"), Summary.ofFlows(flows) + ".", table);
  }
}

package org.hcasim.lab.report.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.hcasim.core.Format;
import org.hcasim.core.TimeScale;
import org.hcasim.core.stat.StatField;
import org.hcasim.core.stat.StatJson;
import org.hcasim.fabric.report.FabricReport;
import org.hcasim.fabric.report.LinkLoad;
import org.hcasim.fabric.report.QueueLoad;
import org.hcasim.fabric.report.Sample;
import org.hcasim.fabric.watch.FabricLoad;
import org.hcasim.lab.report.fabric.FabricPicture;
import org.hcasim.lab.report.fabric.WatchPanels;
import org.hcasim.lab.report.page.BarChart;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Page.Width;
import org.hcasim.lab.report.page.Scale;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.report.page.XyChart;
import org.hcasim.lab.report.page.XyChart.Point;
import org.hcasim.lab.result.HostGroupResult;
import org.hcasim.lab.result.ResultSchema;
import org.hcasim.lab.result.RunResult;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Bottleneck;
import org.jspecify.annotations.Nullable;

/** The part of a run's page about links, switch queues and counters. */
final class FabricPanels {
  private static final double KIB = 1024;

  private FabricPanels() {}

  static void add(Page page, RunResult result, @Nullable FabricLoad load) {
    FabricReport fabric = result.fabric();
    page.heading("Fabric and hosts");
    Set<String> named =
        result.workloads().values().stream()
            .map(WorkloadResult::bottleneck)
            .filter(Objects::nonNull)
            .map(Bottleneck::where)
            .collect(Collectors.toSet());
    if (load != null && load.cables().size() > 2) {
      FabricPicture.add(page, load, named);
    }
    if (fabric.watched() != null) {
      new WatchPanels(page, fabric.watched(), named).add();
    }
    hotLinks(page, fabric.hottestLinks());
    if (result.workloads().size() > 1) {
      delivered(page, fabric.timeline());
    }
    queues(page, fabric);
    blockedLinks(page, fabric.blockedLinks(), result.simulatedNs());
    Table counters = new Table("Counter", "Value");
    StatJson.numbers(fabric.counters()).entrySet().stream()
        .filter(c -> c.getValue() != 0 || c.getKey().equals("drops"))
        .forEach(c -> counters.row(c.getKey(), Format.digits(c.getValue())));
    page.table(Width.HALF, label("counters"), "", counters);
    hostCounters(page, result.hosts());
  }

  private static String label(String field) {
    return ResultSchema.declared("fabric." + field).label();
  }

  private static void hotLinks(Page page, List<LinkLoad> links) {
    BarChart chart = new BarChart(label("hottest_links.*.utilization"), "%");
    for (LinkLoad link : links) {
      chart.bar(link.link(), Math.round(1000 * link.utilization()) / 10.0, false);
    }
    if (!links.isEmpty()) {
      page.chart(
          Width.HALF, label("hottest_links"), "Each direction of a cable counts by itself.", chart);
    }
  }

  private static void blockedLinks(Page page, List<LinkLoad> links, double runNs) {
    BarChart chart = new BarChart("Share of the run spent blocked", "%");
    for (LinkLoad link : links) {

      chart.bar(link.link(), Math.round(1000 * link.blockedNs() / runNs) / 10.0, false);
    }
    if (!links.isEmpty()) {
      page.chart(
          Width.HALF, label("blocked_links"), "Paused by PFC, or waiting for credits.", chart);
    }
  }

  private static void queues(Page page, FabricReport fabric) {
    List<Sample> timeline = fabric.timeline();
    if (timeline.stream().noneMatch(sample -> sample.queuedBytes() > 0)) {
      return;
    }
    TimeScale unit = unitOf(timeline);
    XyChart chart =
        XyChart.overTime(unit, Scale.linear("Queued", "KiB"))
            .line(label("timeline.*.queued_bytes"), series(timeline, s -> s.queuedBytes() / KIB))
            .dashes(
                label("timeline.*.deepest_queue_bytes"),
                series(timeline, s -> s.deepestQueueBytes() / KIB));
    QueueLoad deepest = fabric.deepestQueues().get(0);
    String caption =
        "The peak of each interval. The deepest was "
            + Format.digits(deepest.peakBytes() / KIB)
            + " KiB, for "
            + deepest.link()
            + ".";
    page.chart(Width.HALF, "All switch queues over time", caption, chart);
  }

  private static void delivered(Page page, List<Sample> timeline) {
    if (timeline.size() > 1) {
      StatField rate = ResultSchema.declared("fabric.timeline.*.gbps");
      page.chart(
          Width.HALF,
          "Payload delivered over time",
          "To all hosts, packet by packet; duplicates count too.",
          XyChart.overTime(unitOf(timeline), Scale.linear(rate.label(), rate.unit().symbol()))
              .line("delivered", series(timeline, Sample::gbps)));
    }
  }

  private static TimeScale unitOf(List<Sample> timeline) {
    return TimeScale.suiting(timeline.get(timeline.size() - 1).timeNs());
  }

  private static List<Point> series(List<Sample> timeline, ToDoubleFunction<Sample> value) {
    TimeScale unit = unitOf(timeline);
    return timeline.stream()
        .map(s -> new Point(s.timeNs() / unit.ns(), value.applyAsDouble(s)))
        .toList();
  }

  private static void hostCounters(Page page, Map<String, HostGroupResult> hosts) {
    Table table =
        new Table(ImmutableList.<String>builder().add("Counter").addAll(hosts.keySet()).build());
    List<Map<String, Double>> groups =
        hosts.values().stream().map(group -> StatJson.numbers(group.counters())).toList();
    for (String counter : groups.get(0).keySet()) {
      List<Long> counts =
          groups.stream().map(group -> requireNonNull(group.get(counter)).longValue()).toList();
      if (counts.stream().anyMatch(count -> count != 0)) {
        List<String> cells = new ArrayList<>(List.of(counter));
        counts.forEach(count -> cells.add(Format.count(count)));
        table.row(cells, false);
      }
    }
    page.table(
        Width.HALF,
        "Host counters",
        "Summed over each group; those that stayed 0 are left out.",
        table);
  }
}

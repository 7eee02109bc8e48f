package org.hcasim.lab.report.run;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hcasim.core.Format;
import org.hcasim.core.TimeScale;
import org.hcasim.lab.report.page.BarChart;
import org.hcasim.lab.report.page.Chart;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Page.Width;
import org.hcasim.lab.report.page.Scale;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.report.page.XyChart;
import org.hcasim.lab.result.workload.AllReduceResult;
import org.hcasim.lab.result.workload.CollectiveResult;
import org.hcasim.lab.result.workload.WorkloadExtras;

/** The parts of a run's page that show a collective, or a ring all-reduce. */
final class CollectivePanels {
  private static final int MOST_BARS = 12;

  private CollectivePanels() {}

  /** Such as {@code takes 2 ms for each collective, a bus bandwidth of 80 Gb/s (10 GB/s)}. */
  static Optional<String> achievement(WorkloadExtras extras) {
    return Optional.ofNullable(extras.collective())
        .filter(each -> !each.iterationsNs().isEmpty())
        .map(
            each ->
                "takes %s for each collective, at a bus bandwidth of %s"
                    .formatted(Format.nanoseconds(each.timeNs()), bandwidth(each.busbwGbps())));
  }

  static void add(Page page, WorkloadExtras extras) {
    AllReduceResult ring = extras.allreduce();
    if (ring != null && ring.timeNs() > 0) {
      table(
          page,
          "All-reduce",
          figures(ring.ranks(), ring.timeNs(), ring.algbwGbps(), ring.busbwGbps()));
    }
    CollectiveResult collective = extras.collective();
    if (collective == null || collective.iterationsNs().isEmpty()) {
      return;
    }
    List<Map.Entry<String, Double>> slowestFirst =
        new ArrayList<>(collective.hostTimesNs().entrySet());
    slowestFirst.sort(Map.Entry.<String, Double>comparingByValue().reversed());
    Map.Entry<String, Double> slowest = slowestFirst.get(0);
    table(
        page,
        "Collective",
        figures(
                collective.ranks(),
                collective.timeNs(),
                collective.algbwGbps(),
                collective.busbwGbps())
            .row("Algorithm and protocol", collective.algorithm() + ", " + collective.protocol())
            .row("Channels", Format.count(collective.channels()))
            .row(
                "Host of the slowest rank",
                "%s: %s (%s)"
                    .formatted(
                        slowest.getKey(),
                        Format.nanoseconds(slowest.getValue()),
                        Format.signedPercent(slowest.getValue() / collective.timeNs() - 1))));
    hosts(page, slowestFirst);
    iterations(page, collective.iterationsNs());
  }

  private static Table figures(int ranks, double timeNs, double algbwGbps, double busbwGbps) {
    return new Table("Figure", "Value")
        .row("Time of one operation", Format.nanoseconds(timeNs))
        .row("Algorithm bandwidth (algbw)", bandwidth(algbwGbps))
        .row("Bus bandwidth (busbw)", bandwidth(busbwGbps))
        .row("Ranks", Format.count(ranks));
  }

  private static void table(Page page, String title, Table table) {
    page.table(Width.HALF, title, "The bandwidths are those that nccl-tests defines.", table);
  }

  private static void hosts(Page page, List<Map.Entry<String, Double>> slowestFirst) {
    TimeScale unit = TimeScale.suiting(slowestFirst.get(0).getValue());
    BarChart chart = new BarChart("Time", unit.symbol());
    slowestFirst.stream()
        .limit(MOST_BARS)
        .forEach(host -> chart.bar(host.getKey(), host.getValue() / unit.ns(), false));
    String which =
        slowestFirst.size() > MOST_BARS
            ? "The slowest %s of %s.".formatted(MOST_BARS, Format.count(slowestFirst.size()))
            : "The slowest comes first.";
    page.chart(
        Width.HALF,
        "Time of the collective on each host",
        "The mean time until the host's last rank has ended an operation. " + which,
        chart);
  }

  private static void iterations(Page page, List<Double> timesNs) {
    if (timesNs.size() < 2) {
      return;
    }
    TimeScale unit = TimeScale.suiting(Collections.max(timesNs));
    page.chart(
        Width.HALF,
        "Time of each iteration",
        "The mean over the hosts, after the warm-up.",
        timesNs.size() > MOST_BARS ? line(timesNs, unit) : bars(timesNs, unit));
  }

  private static Chart line(List<Double> timesNs, TimeScale unit) {
    List<XyChart.Point> points = new ArrayList<>();
    timesNs.forEach(ns -> points.add(new XyChart.Point(points.size() + 1, ns / unit.ns())));
    return new XyChart(Scale.linear("Iteration", ""), Scale.linear("Time", unit.symbol()))
        .line("time", points);
  }

  private static Chart bars(List<Double> timesNs, TimeScale unit) {
    BarChart chart = new BarChart("Time", unit.symbol());
    for (int i = 0; i < timesNs.size(); i++) {
      chart.bar("iteration " + (i + 1), timesNs.get(i) / unit.ns(), false);
    }
    return chart;
  }

  private static String bandwidth(double gbps) {
    return "%s Gb/s (%s GB/s)".formatted(Format.digits(gbps), Format.digits(gbps / Byte.SIZE));
  }
}

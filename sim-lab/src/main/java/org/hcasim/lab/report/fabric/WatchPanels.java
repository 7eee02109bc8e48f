package org.hcasim.lab.report.fabric;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.hcasim.core.Format;
import org.hcasim.core.TimeScale;
import org.hcasim.fabric.report.LinkSample;
import org.hcasim.fabric.report.WatchedLink;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Page.Width;
import org.hcasim.lab.report.page.Scale;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.report.page.XyChart;
import org.hcasim.lab.report.page.XyChart.Point;
import org.hcasim.lab.result.workload.FlowsResult.SlowFlow;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.result.workload.WorkloadResult.Throughput;

/** The watched links and the slowest flows over time. */
public final class WatchPanels {
  private static final double KIB = 1024;
  private static final int MOST_LINES = 8;
  private static final int MOST_MEANS = 100;

  private final Page page;
  private final List<WatchedLink> links;
  private final Set<String> named;

  /** The named links are those that a verdict names. */
  public WatchPanels(Page page, List<WatchedLink> links, Set<String> named) {
    this.page = page;
    this.links = links;
    this.named = named;
  }

  /** A figure that stayed 0 on every link gets no chart. */
  public void add() {
    chart("Queue", "The peak of each interval.", Scale.linear("Queued", "KiB"), WatchPanels::peaks);
    chart(
        "Throughput",
        "With headers and gaps.",
        Scale.linear("On the wire", "Gb/s"),
        series -> means(series, LinkSample::gbps));
    chart(
        "Blocked time",
        "Paused by PFC, or waiting for credits.",
        Scale.linear("Blocked", "%"),
        series -> means(series, sample -> 100 * sample.blocked()));
    chart(
        "Pauses",
        "PFC frames sent to pause the link.",
        Scale.linear("Pauses so far", ""),
        series -> totals(series, LinkSample::pauses));
    chart(
        "ECN marks",
        "Packets marked as they left the queue.",
        Scale.linear("Marks so far", ""),
        series -> totals(series, LinkSample::marks));
    Table table =
        new Table(
            "Link",
            "On the wire (Gb/s)",
            "Median queue (KiB)",
            "95th percentile (KiB)",
            "Peak (KiB)");
    for (WatchedLink link : links) {
      table.row(
          List.of(
              link.link(),
              Format.digits(link.gbps()),
              Format.digits(link.p50Bytes() / KIB),
              Format.digits(link.p95Bytes() / KIB),
              Format.digits(link.peakBytes() / KIB)),
          named.contains(link.link()));
    }
    page.table(
        Width.FULL,
        "Watched links",
        "After the warm-up. fabric.watch chooses links, beside those that a verdict names.",
        table);
  }

  /** Adds nothing unless the run had {@code fabric.watch}. */
  public static void addFlows(Page page, WorkloadResult workload) {
    Throughput whole = workload.timeline();
    TimeScale unit = TimeScale.suiting(whole.startNs() + whole.intervalNs() * whole.gbps().size());
    XyChart chart = XyChart.overTime(unit, Scale.linear("Throughput", "Gb/s"));
    List<SlowFlow> flows = WatchCsv.recordedFlows(workload);
    for (SlowFlow flow : flows) {
      Throughput rate = requireNonNull(flow.timeline());
      List<Point> points = new ArrayList<>();
      for (double gbps : rate.gbps()) {
        points.add(
            new Point(
                (rate.startNs() + (points.size() + 1) * rate.intervalNs()) / unit.ns(), gbps));
      }
      chart.line(flow.from() + " to " + flow.to() + ", QP " + flow.qpn(), points);
    }
    if (!flows.isEmpty() && whole.gbps().size() > 1) {
      page.chart(Width.FULL, "Slowest flows over time", "Payload, packet by packet.", chart);
    }
  }

  /** Every chart has the same links in the same order, so that each keeps its colour. */
  private void chart(
      String what, String caption, Scale scale, Function<List<LinkSample>, List<Point>> curve) {
    List<WatchedLink> drawn =
        links.stream()
            .sorted(
                Comparator.comparing((WatchedLink link) -> named.contains(link.link()))
                    .thenComparingLong(WatchedLink::peakBytes)
                    .reversed())
            .limit(MOST_LINES)
            .toList();
    List<LinkSample> first = drawn.get(0).series();
    if (first.size() < 2
        || drawn.stream()
            .flatMap(link -> curve.apply(link.series()).stream())
            .allMatch(point -> point.y() == 0)) {
      return;
    }
    TimeScale unit = TimeScale.suiting(first.get(first.size() - 1).timeNs());
    XyChart chart = XyChart.overTime(unit, scale);
    for (WatchedLink link : drawn) {
      chart.line(
          link.link(),
          curve.apply(link.series()).stream()
              .map(point -> new Point(point.x() / unit.ns(), point.y()))
              .toList());
    }
    String subject = links.size() == 1 ? links.get(0).link() : "the watched links";
    String more =
        links.size() > MOST_LINES
            ? " " + MOST_LINES + " of " + links.size() + " links; result.json has all."
            : "";
    page.chart(Width.HALF, what + " of " + subject, caption + more, chart);
  }

  private static List<Point> peaks(List<LinkSample> series) {
    return series.stream().map(each -> new Point(each.timeNs(), each.queueBytes() / KIB)).toList();
  }

  private static List<Point> totals(List<LinkSample> series, ToDoubleFunction<LinkSample> count) {
    List<Point> points = new ArrayList<>();
    double total = 0;
    for (LinkSample sample : series) {
      total += count.applyAsDouble(sample);
      points.add(new Point(sample.timeNs(), total));
    }
    return points;
  }

  /** Over longer intervals, since a paused link is all on or all off in a short one. */
  private static List<Point> means(List<LinkSample> series, ToDoubleFunction<LinkSample> rate) {
    List<Point> points = new ArrayList<>();
    double endNs = series.isEmpty() ? 0 : series.get(series.size() - 1).timeNs();
    double startNs = 0;
    double previousNs = 0;
    double area = 0;
    for (LinkSample sample : series) {
      area += rate.applyAsDouble(sample) * (sample.timeNs() - previousNs);
      previousNs = sample.timeNs();
      if (previousNs - startNs >= endNs / MOST_MEANS || previousNs == endNs) {
        points.add(new Point(previousNs, area / (previousNs - startNs)));
        startNs = previousNs;
        area = 0;
      }
    }
    return points;
  }
}

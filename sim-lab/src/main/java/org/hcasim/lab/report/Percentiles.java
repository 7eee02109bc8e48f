package org.hcasim.lab.report;

import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.hcasim.core.TimeScale;
import org.hcasim.lab.report.page.Scale;
import org.hcasim.lab.report.page.XyChart;
import org.hcasim.lab.report.page.XyChart.Point;
import org.hcasim.lab.result.workload.WorkloadResult.Latency;
import org.jspecify.annotations.Nullable;

/** Charts of latency by percentile. */
public final class Percentiles {
  private static final int TICKS_PER_HALVING = 5;

  private Percentiles() {}

  public static XyChart chart(TimeScale unit) {
    return new XyChart(
        Scale.percentile(), Scale.linear(WorkloadFields.label("latency_ns"), unit.symbol()));
  }

  /** From the histogram where there is one; a stored result has only a few percentiles. */
  public static List<Point> points(Latency stored, @Nullable Histogram latencies, TimeScale unit) {
    List<Point> points = new ArrayList<>();

    if (latencies == null || latencies.getTotalCount() < 2) {
      points.add(new Point(0, stored.min() / unit.ns()));
      points.add(new Point(50, stored.p50() / unit.ns()));
      points.add(new Point(99, stored.p99() / unit.ns()));
      points.add(new Point(99.9, stored.p999() / unit.ns()));
      return points;
    }
    double highest = 100 - 100.0 / latencies.getTotalCount();
    for (HistogramIterationValue step : latencies.percentiles(TICKS_PER_HALVING)) {
      double ns = Math.min(stored.max(), (double) step.getValueIteratedTo());
      points.add(new Point(Math.min(highest, step.getPercentileLevelIteratedTo()), ns / unit.ns()));
    }
    return points;
  }
}

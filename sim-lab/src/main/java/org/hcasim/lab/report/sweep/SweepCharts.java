package org.hcasim.lab.report.sweep;

import static org.hcasim.lab.report.sweep.SweepReport.sampled;
import static org.hcasim.lab.study.sweep.SweepResults.LEAD;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.hcasim.core.Format;
import org.hcasim.core.stat.StatUnit;
import org.hcasim.lab.report.Plots;
import org.hcasim.lab.report.Plots.Ruler;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Page.Width;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.report.page.Table.Cell;
import org.hcasim.lab.report.page.XyChart;
import org.hcasim.lab.study.Axis;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.sweep.Curve;
import org.hcasim.lab.study.sweep.SweepPoint;
import org.hcasim.lab.study.sweep.SweepResults;

/** The charts and the heat map of a sweep's page. */
final class SweepCharts {

  private static final int MAX_CURVES = 24;
  private static final int MAX_POINTS = 1100;
  private static final int MAX_CATEGORIES = 64;
  private static final int HEAT_ROWS = 32;
  private static final int HEAT_COLUMNS = 14;

  private final SweepResults results;
  private final List<Curve> curves;
  private final List<SweepPoint> kept;
  private final Metric lead;
  private final Axis axis;
  private final int main;
  private final String key;

  /** No sample of a large sweep leaves out the points {@code kept}. */
  SweepCharts(SweepResults results, List<Curve> curves, List<SweepPoint> kept) {
    this.results = results;
    this.curves = curves;
    this.kept = kept;
    lead = results.lead();
    axis = curves.get(0).axis();
    main = curves.get(0).axisIndex();
    key = results.grid().label(main);
  }

  void addTo(Page page) {
    if (axis.isOrdered() || axis.size() <= MAX_CATEGORIES) {
      IntStream.range(0, results.tracked().size()).forEach(reading -> chart(page, reading));
    }
    if (curves.size() > 1) {
      heatMap(page);
    }
  }

  private List<Curve> someCurves(int most) {
    return Plots.thinned(curves, most, curve -> kept.stream().anyMatch(curve.points()::contains));
  }

  private List<SweepPoint> somePoints(Curve curve, int most) {
    return Plots.thinned(
        curve.points(),
        most,
        point -> kept.stream().anyMatch(each -> indexOf(each) == indexOf(point)));
  }

  private int indexOf(SweepPoint point) {
    return point.setting().get(main);
  }

  private void chart(Page page, int reading) {
    Metric metric = results.tracked().get(reading).metric();
    List<Curve> shown = someCurves(MAX_CURVES);
    Ruler x =
        Plots.of(
            axis,
            key,
            IntStream.range(0, axis.size()).mapToDouble(axis::amount).sorted().toArray());
    Ruler y =
        Plots.of(
            metric,
            shown.stream().flatMap(c -> c.points().stream()).mapToDouble(p -> p.mean(reading)));
    XyChart chart = new XyChart(x.scale(), y.scale());
    for (Curve curve : shown) {
      List<XyChart.Point> points = new ArrayList<>();
      for (SweepPoint point : somePoints(curve, MAX_POINTS)) {
        points.add(
            new XyChart.Point(
                x.place(curve.amount(point)),
                y.place(point.mean(reading)),
                y.place(point.estimates().get(reading).halfWidth()),
                point.bottlenecks().get(reading),
                ""));
      }
      if (axis.isOrdered()) {
        chart.line(curve.name(), points);
      } else {
        chart.dots(curve.name(), points);
      }
    }
    if (reading == LEAD && axis.isOrdered() && curves.size() == 1) {
      Curve only = curves.get(0);
      only.knee(LEAD, lead.higherIsBetter())
          .point()
          .ifPresent(knee -> chart.ruleAtX(x.place(only.amount(knee)), "knee"));
    }
    String caption =
        "Each point is marked with its bottleneck. " + sampled(curves.size(), shown.size());
    page.chart(Width.HALF, metric.label() + " by " + key, caption, chart);
  }

  private void heatMap(Page page) {
    List<SweepPoint> columns = somePoints(curves.get(0), HEAT_COLUMNS);
    List<String> headers = new ArrayList<>(List.of(""));
    columns.forEach(point -> headers.add(axis.values().get(indexOf(point))));
    Table table = new Table(headers);
    double most = kept.stream().mapToDouble(point -> point.mean(LEAD)).max().orElse(0);
    List<Curve> rows = someCurves(HEAT_ROWS);
    for (Curve curve : rows) {
      List<Cell> cells = new ArrayList<>(List.of(new Cell(curve.name())));
      for (SweepPoint point : somePoints(curve, HEAT_COLUMNS)) {
        double value = point.mean(LEAD);
        String mark = Double.isNaN(value) ? point.outcome() : point.bottlenecks().get(LEAD);
        cells.add(new Cell(Format.digits(value), mark, (int) Math.round(100 * value / most)));
      }
      table.cells(cells);
    }
    String unit = lead.unit() == StatUnit.NONE ? "" : " (" + lead.unit().symbol() + ")";
    String caption =
        "A stronger colour is more; under each value is its bottleneck. "
            + sampled(curves.size() * axis.size(), columns.size() * rows.size());
    page.table(Width.FULL, "Heat map of " + lead.label() + unit + " by " + key, caption, table);
  }
}

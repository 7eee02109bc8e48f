package org.hcasim.lab.report.sweep;

import static org.hcasim.lab.study.sweep.SweepResults.LEAD;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hcasim.core.Format;
import org.hcasim.core.param.JsonText;
import org.hcasim.lab.report.Plots;
import org.hcasim.lab.report.page.Answer;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Page.Width;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.study.Axis;
import org.hcasim.lab.study.Grid;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.Row;
import org.hcasim.lab.study.sweep.Curve;
import org.hcasim.lab.study.sweep.Knee;
import org.hcasim.lab.study.sweep.SweepCaveats.Caveat;
import org.hcasim.lab.study.sweep.SweepPoint;
import org.hcasim.lab.study.sweep.SweepResults;
import org.hcasim.lab.study.sweep.TrackedMetric;

/** A sweep's summary and page. Each shows a sample of a large sweep; the CSV file has it all. */
public final class SweepReport {

  private static final int TERMINAL_ROWS = 40;
  private static final int PAGE_ROWS = 1100;
  private static final int TERMINAL_METRICS = 8;
  private static final int TERMINAL_CAVEATS = 3;

  private final SweepResults results;
  private final Grid grid;
  private final Metric lead;
  private final List<Curve> curves;
  private final Answer answer;

  /** The best and the worst point, which the answer names and so no sample leaves out. */
  private final List<SweepPoint> extremes;

  public SweepReport(SweepResults results) {
    this.results = results;
    grid = results.grid();
    lead = results.lead();
    curves =
        grid.axes().isEmpty()
            ? List.of()
            : Curve.allOf(grid, results.points()).stream()
                .filter(c -> !c.known(LEAD).isEmpty())
                .toList();
    extremes =
        Stream.of(results.byMerit(), results.byMerit().reversed())
            .flatMap(order -> results.known().stream().max(order).stream())
            .toList();
    answer = SweepAnswer.of(results, curves).noting(results.caveats().ofEveryRun());
  }

  public String text() {
    boolean byKnee = hasKnees() && curves.size() > 1;
    int rows = byKnee ? curves.size() : results.points().size();
    return answer.text()
        + "\n"
        + (byKnee ? knees(TERMINAL_ROWS) : points(TERMINAL_ROWS, TERMINAL_METRICS)).text()
        + (rows > TERMINAL_ROWS ? "  " + sampled(rows, TERMINAL_ROWS) + "\n" : "")
        + (!byKnee && results.tracked().size() > TERMINAL_METRICS
            ? "  The page and sweep.csv have the other workloads.\n"
            : "")
        + caveatsText();
  }

  private String caveatsText() {
    List<String> lines =
        results.caveats().ofSomeRuns().stream()
            .limit(TERMINAL_CAVEATS)
            .map(caveat -> "In " + runsWith(caveat) + ": " + caveat.text())
            .toList();
    return lines.isEmpty() ? "" : "\n" + Answer.wrapped(lines);
  }

  private String runsWith(Caveat caveat) {
    return caveat.runs()
        + " of "
        + Format.count(results.caveats().runs(), "run")
        + (grid.axes().isEmpty()
            ? ""
            : (caveat.runs() == 1 ? ", at " : ", first at ") + grid.describe(caveat.setting()));
  }

  public ObjectNode json() {
    return SweepJson.of(results, answer, hasKnees() ? curves : List.of());
  }

  public String html() {
    Page page =
        answer.open("Sweep", results.scenario().name(), results.scenario().spec().description());
    if (!curves.isEmpty()) {
      new SweepCharts(results, curves, extremes).addTo(page);
    }
    if (curves.size() > 1 && hasKnees()) {
      page.table(
          Width.FULL,
          "Knees",
          "Where each curve levels off or turns worse. " + sampled(curves.size(), PAGE_ROWS),
          knees(PAGE_ROWS));
    }
    page.table(
        Width.FULL,
        "Points",
        sampled(results.points().size(), PAGE_ROWS),
        points(PAGE_ROWS, results.tracked().size()));
    Table caveats = new Table("Runs", "Finding");
    results.caveats().ofSomeRuns().forEach(caveat -> caveats.row(runsWith(caveat), caveat.text()));
    if (!caveats.isEmpty()) {
      page.table(
          Width.FULL,
          "Findings of single runs",
          "In the words of the first run that had each.",
          caveats);
    }
    return page.listing("The scenario that was varied", JsonText.pretty(results.base())).html();
  }

  private boolean hasKnees() {
    return !curves.isEmpty() && mainAxis().isOrdered();
  }

  private Axis mainAxis() {
    return grid.axes().get(Curve.mainAxis(grid));
  }

  private int indexOf(SweepPoint point) {
    return point.setting().get(Curve.mainAxis(grid));
  }

  static String sampled(int count, int most) {
    return count <= most
        ? ""
        : "This shows " + most + " of " + Format.count(count) + "; sweep.csv has all.";
  }

  private Table knees(int most) {
    Table table =
        new Table(
            "curve",
            "knee " + grid.label(Curve.mainAxis(grid)),
            lead.label(),
            "best",
            "bottlenecks");
    for (Curve curve :
        Plots.thinned(curves, most, each -> extremes.stream().anyMatch(each.points()::contains))) {
      Knee knee = curve.knee(LEAD, lead.higherIsBetter());
      SweepPoint shown = knee.point().orElse(knee.end());
      table.row(
          curve.name(),
          switch (knee.form()) {
            case LEVELS_OFF, TURNS_WORSE -> mainAxis().values().get(indexOf(shown));
            case STILL_IMPROVING -> "past " + mainAxis().values().get(indexOf(shown));
            case FLAT, WORSENS_THROUGHOUT -> "none";
          },
          knee.point().isPresent() ? lead.format(shown.mean(LEAD)) : "-",
          lead.format(knee.best()),
          curve.stretches(LEAD).stream()
              .map(Curve.Stretch::bottleneck)
              .distinct()
              .collect(Collectors.joining(", then ")));
    }
    return table;
  }

  private Table points(int most, int mostMetrics) {
    List<TrackedMetric> tracked = results.tracked().stream().limit(mostMetrics).toList();
    List<String> headers = new ArrayList<>(grid.labels());
    tracked.forEach(reading -> headers.add(reading.metric().label()));
    headers.add("bottleneck");
    Table table = new Table(headers);
    for (SweepPoint point : Plots.thinned(results.points(), most, extremes::contains)) {
      List<String> cells = new ArrayList<>(grid.values(point.setting()));
      for (int r = 0; r < tracked.size(); r++) {
        cells.add(SweepAnswer.format(tracked.get(r).metric(), point.estimates().get(r)));
      }
      boolean completed = point.outcome().equals(Row.COMPLETED);
      cells.add(completed ? point.bottlenecks().get(LEAD) : "(" + point.outcome() + ")");
      table.row(cells, false);
    }
    return table;
  }
}

package org.hcasim.lab.report.tune;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.hcasim.core.Format;
import org.hcasim.core.param.JsonText;
import org.hcasim.lab.report.Plots;
import org.hcasim.lab.report.Plots.Ruler;
import org.hcasim.lab.report.page.Answer;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Page.Width;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.report.page.XyChart;
import org.hcasim.lab.report.page.XyChart.Point;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.study.Grid;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.Row;
import org.hcasim.lab.study.sweep.Curve;
import org.hcasim.lab.study.tune.Goal;
import org.hcasim.lab.study.tune.Requirement;
import org.hcasim.lab.study.tune.Trial;
import org.hcasim.lab.study.tune.TrialRanking;
import org.hcasim.lab.study.tune.Tuning;

/** A tuning's summary and page. */
public final class TuningReport {
  private static final int TERMINAL_ROWS = 40;

  private final Tuning tuning;
  private final TrialRanking ranking;
  private final Goal goal;
  private final Grid grid;
  private final Trial leader;
  private final List<Trial> front;
  private final Scenario scenario;
  private final String workload;
  private final Answer answer;

  /** {@code scenario} gives the name, the description and the workloads. */
  public TuningReport(Tuning tuning, Scenario scenario) {
    this.tuning = tuning;
    this.scenario = scenario;
    ranking = tuning.ranking();
    goal = ranking.goal();
    grid = goal.grid();
    leader = ranking.leader();
    front = ranking.front();
    workload =
        goal.metrics().stream()
            .findFirst()
            .orElse(goal.objective())
            .workloadAmong(scenario.spec().workloads().keySet());
    answer = TuningAnswer.of(tuning, workload);
  }

  public String text() {
    List<Trial> shown = ranking.trials();
    String title = "Points tried";
    if (shown.size() > TERMINAL_ROWS) {
      List<Trial> neighbours = ranking.failingNeighbours();
      shown =
          shown.stream()
              .filter(t -> t.equals(leader) || front.contains(t) || neighbours.contains(t))
              .toList();
      title =
          "The trade-off front and the neighbours that fail (report.html has every point tried)";
    }
    return answer.text() + "\n" + title + "\n" + table(shown).text();
  }

  public String html() {
    Page page = answer.open("Tuning", scenario.name(), scenario.spec().description());
    if (leader.row().completed()) {
      Streams.forEachPair(
          grid.labels().stream(),
          grid.values(leader.setting()).stream(),
          (label, value) -> page.figure(label, value, ""));
      goal.metrics().forEach(m -> page.figure(m.label(), m.format(leader.row().number(m)), ""));
      page.figure("Runs", Format.count(ranking.trials().size()), "of " + Format.count(grid.size()));
      goal.requirements().forEach(requirement -> tradeOff(page, requirement));
      if (goal.objectiveAxis() < 0) {
        alongMainAxis(page, goal.objective());
      } else {
        alongMainAxis(page, Metric.of(workload, "latency_ns.p99"));
      }
    }
    page.table(
        Width.FULL,
        "Points tried",
        "A point is on the front if no other is as cheap and as good.",
        table(ranking.trials()));
    if (tuning.result() != null) {
      page.listing(
          "The scenario at " + grid.describe(leader.setting()),
          JsonText.pretty(tuning.result().scenario()));
    }
    return page.html();
  }

  private void tradeOff(Page page, Requirement requirement) {
    Metric metric = requirement.metric();
    List<Trial> completed = completed();
    double[] costs = completed.stream().mapToDouble(goal::objectiveOf).sorted().toArray();
    Ruler x =
        goal.objectiveAxis() < 0
            ? Plots.of(goal.objective(), Arrays.stream(costs))
            : Plots.of(grid.axes().get(goal.objectiveAxis()), goal.objectiveLabel(), costs);
    Ruler y = Plots.of(metric, completed.stream().mapToDouble(t -> t.row().number(metric)));
    XyChart chart = scatter(x, goal::objectiveOf, y, metric);
    if (goal.requirements().size() == 1) {
      chart.line(
          "",
          front.stream()
              .map(t -> new Point(x.place(goal.objectiveOf(t)), y.place(t.row().number(metric))))
              .toList());
    }
    chart.ruleAtY(y.place(ranking.threshold(requirement)), "required");
    String caption = goal.requirements().size() == 1 ? "The line is the trade-off front." : "";
    page.chart(Width.HALF, metric.label() + " against " + goal.objectiveLabel(), caption, chart);
  }

  private void alongMainAxis(Page page, Metric metric) {
    int main = goal.objectiveAxis() < 0 ? Curve.mainAxis(grid) : goal.objectiveAxis();
    ToDoubleFunction<Trial> amount = t -> grid.axes().get(main).amount(t.setting().get(main));
    List<Trial> completed = completed();
    Ruler x =
        Plots.of(
            grid.axes().get(main),
            grid.label(main),
            completed.stream().mapToDouble(amount).sorted().toArray());
    Ruler y = Plots.of(metric, completed.stream().mapToDouble(t -> t.row().number(metric)));
    if (goal.requirements().stream()
        .noneMatch(r -> r.metric().equals(metric) && goal.objectiveAxis() >= 0)) {
      page.chart(
          Width.HALF,
          metric.label() + " by " + grid.label(main),
          "The points tried that completed.",
          scatter(x, amount, y, metric));
    }
  }

  private XyChart scatter(Ruler x, ToDoubleFunction<Trial> across, Ruler y, Metric metric) {
    List<Point> points = new ArrayList<>();
    for (Trial trial : completed()) {
      points.add(
          new Point(
              x.place(across.applyAsDouble(trial)),
              y.place(trial.row().number(metric)),
              0,
              ranking.qualifies(trial) ? "qualifies" : "fails",
              grid.describe(trial.setting())));
    }
    return new XyChart(x.scale(), y.scale())
        .dots("", points)
        .ruleAtX(x.place(across.applyAsDouble(leader)), grid.describe(leader.setting()));
  }

  /** Those that qualify come first, so that they get the first colour. */
  private List<Trial> completed() {
    return ranking.trials().stream()
        .filter(trial -> trial.row().completed())
        .sorted(Comparator.comparing(trial -> !ranking.qualifies(trial)))
        .toList();
  }

  private Table table(List<Trial> trials) {
    List<String> headers = new ArrayList<>(grid.labels());
    goal.metrics().forEach(metric -> headers.add(metric.label()));
    headers.addAll(List.of("bottleneck", "verdict", "front"));
    Table table = new Table(headers);
    for (Trial trial : trials) {
      Row row = trial.row();
      List<String> cells = new ArrayList<>(grid.values(trial.setting()));
      goal.metrics().forEach(metric -> cells.add(metric.format(row.number(metric))));
      String verdict =
          ranking.qualifies(trial) ? "qualifies" : row.completed() ? "fails" : row.outcome();
      cells.addAll(List.of(row.bottleneck(workload), verdict, front.contains(trial) ? "yes" : ""));
      table.row(cells, trial.equals(leader));
    }
    return table;
  }
}

package org.hcasim.lab.report.compare;

import static org.hcasim.lab.report.compare.ComparisonAnswer.bySize;
import static org.hcasim.lab.report.compare.ComparisonAnswer.signedTime;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.Comparator;
import java.util.List;
import org.hcasim.core.Format;
import org.hcasim.core.TimeScale;
import org.hcasim.core.param.Names;
import org.hcasim.lab.report.Percentiles;
import org.hcasim.lab.report.WorkloadFields;
import org.hcasim.lab.report.page.Answer;
import org.hcasim.lab.report.page.BarChart;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Page.Width;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.OwnFigure;
import org.hcasim.lab.study.compare.Change;
import org.hcasim.lab.study.compare.Comparison;
import org.hcasim.lab.study.compare.Comparison.Pair;
import org.hcasim.lab.study.compare.Comparison.StageChange;

/** A comparison's summary and page. */
public final class ComparisonReport {

  private static final List<String> FIELDS =
      List.of(
          "gbps",
          "mpps",
          "latency_ns.mean",
          "latency_ns.p50",
          "latency_ns.p99",
          "latency_ns.max",
          "duration_ns",
          "granted.ring_bytes");
  private static final int TERMINAL_ROWS = 12;
  private static final int PAGE_ROWS = 500;
  private static final int MAX_CHARTED_WORKLOADS = 64;
  private static final int MAX_VALUE_LENGTH = 32;

  private final Comparison comparison;
  private final String sides;
  private final List<Change> inputs;
  private final List<Pair> pairs;
  private final Answer answer;

  /**
   * The labels say what A and B are, such as the names of their files.
   *
   * @param overSpread says whether the differences hold on other machines
   */
  public ComparisonReport(
      Comparison comparison, String labelOfA, String labelOfB, List<String> overSpread) {
    this.comparison = comparison;
    sides = "A is " + labelOfA + "; B is " + labelOfB + ".";
    inputs = comparison.inputs();
    pairs = comparison.pairs();
    answer = ComparisonAnswer.of(comparison, overSpread);
  }

  /** The inputs that differ come first, unless a run failed. */
  public String text() {
    StringBuilder text = new StringBuilder(Names.printable(sides) + "\n");
    text.append(comparison.bothCompleted() ? "" : "\n" + answer.text());
    section(text, "Inputs that differ", inputs(MAX_VALUE_LENGTH));
    text.append(comparison.bothCompleted() ? "\n" + answer.text() : "");
    for (Pair pair : pairs) {
      section(text, "Workload " + pair.name(), metrics(pair));
      if (comparison.bothCompleted()) {
        section(text, "Stages that moved", stages(pair));
      }
    }
    section(
        text,
        "Counters that moved" + firstOf(comparison.counters().size(), TERMINAL_ROWS),
        counters(TERMINAL_ROWS));
    return text.toString();
  }

  public ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", 1);
    answer.sentences().forEach(json.putArray("answer")::add);
    json.set("inputs", Change.toJson(inputs));
    json.set("values", Change.toJson(comparison.values()));
    json.set("a", comparison.a().json());
    return json.set("b", comparison.b().json());
  }

  private static void section(StringBuilder text, String title, Table table) {
    if (!table.isEmpty()) {
      text.append('\n').append(Names.printable(title)).append('\n').append(table.text());
    }
  }

  private static String firstOf(int count, int most) {
    return count > most ? " (" + most + " of " + count + ")" : "";
  }

  public String html() {
    Page page = answer.open("Comparison", comparison.name(), sides);
    if (!inputs.isEmpty()) {
      page.table(
          pairs.size() > 1 ? Width.FULL : Width.HALF,
          "Inputs that differ",
          "After every default is filled in.",
          inputs(Integer.MAX_VALUE));
    }
    for (Pair pair : pairs) {
      if (pairs.size() > 1) {
        page.heading("Workload " + pair.name());
      }
      page.table(Width.HALF, "What that did", "", metrics(pair));
      if (comparison.bothCompleted()
          && pairs.indexOf(pair) < MAX_CHARTED_WORKLOADS
          && pair.a().latencyNs().mean() > 0
          && pair.b().latencyNs().mean() > 0) {
        charts(page, pair);
      }
    }
    Table counters = counters(PAGE_ROWS);
    return (counters.isEmpty() ? page : page.table(Width.FULL, "Counters that moved", "", counters))
        .html();
  }

  private Table inputs(int maxLength) {
    Table table = new Table("key", "A", "B");
    inputs.forEach(
        c ->
            table.row(
                c.path(),
                Ascii.truncate(c.beforeText(), maxLength, "..."),
                Ascii.truncate(c.afterText(), maxLength, "...")));
    return table;
  }

  private Table metrics(Pair pair) {
    Table table = new Table("metric", "A", "B", "change");
    for (String field :
        Iterables.concat(Lists.transform(pair.ownFigures(), OwnFigure::field), FIELDS)) {
      Metric metric = Metric.of(pair.nameInA(), field);
      double inB = Metric.of(pair.nameInB(), field).in(comparison.b());
      addChange(table, field, metric, metric.in(comparison.a()), inB);
    }
    return table;
  }

  private Table counters(int most) {
    Table table = new Table("counter", "A", "B", "change");
    comparison.counters().stream()
        .limit(most)
        .forEach(
            c ->
                addChange(
                    table,
                    c.path(),
                    new Metric(c.path()),
                    c.before().asDouble(),
                    c.after().asDouble()));
    return table;
  }

  private void addChange(Table table, String name, Metric metric, double a, double b) {
    table.row(
        name,
        metric.format(a),
        metric.format(b),
        a == b || !comparison.bothCompleted() ? "" : Format.change(a, b));
  }

  private static Table stages(Pair pair) {
    Table table = new Table("stage", "A", "B", "change");
    for (StageChange stage : bySize(pair.stages())) {
      table.row(
          stage.name(),
          Format.nanoseconds(stage.beforeNs()),
          Format.nanoseconds(stage.afterNs()),
          signedTime(stage.differenceNs()));
    }
    return table;
  }

  private void charts(Page page, Pair pair) {
    TimeScale unit =
        TimeScale.suiting(Math.max(pair.a().latencyNs().mean(), pair.b().latencyNs().mean()) / 10);
    BarChart bridge =
        new BarChart(WorkloadFields.label("latency_ns.mean"), unit.symbol())
            .total("A", pair.a().latencyNs().mean() / unit.ns());
    // Increases are drawn first, so that no bar of the bridge passes below zero.
    pair.stages().stream()
        .sorted(Comparator.comparingDouble(stage -> -stage.differenceNs()))
        .forEach(stage -> bridge.change(stage.name(), stage.differenceNs() / unit.ns()));
    bridge.total("B", pair.b().latencyNs().mean() / unit.ns());
    page.chart(
        Width.HALF,
        "From A to B, stage by stage",
        "The changes add up to that of the mean latency.",
        bridge);
    page.chart(
        Width.HALF,
        "Latency by percentile",
        comparison.a().latencies().isEmpty() || comparison.b().latencies().isEmpty()
            ? "Of a stored result, only four percentiles are known."
            : "",
        Percentiles.chart(unit)
            .line(
                "A",
                Percentiles.points(
                    pair.a().latencyNs(), comparison.a().latencies().get(pair.nameInA()), unit))
            .line(
                "B",
                Percentiles.points(
                    pair.b().latencyNs(), comparison.b().latencies().get(pair.nameInB()), unit)));
  }
}

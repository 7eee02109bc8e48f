package org.hcasim.lab.calibration.validation;

import static java.util.stream.Collectors.averagingDouble;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.calibration.SignificantDigits;
import org.hcasim.lab.calibration.validation.LeftOut.Measure;
import org.hcasim.lab.calibration.validation.LeftOut.Ranged;
import org.hcasim.lab.calibration.validation.LeftOut.Trial;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Report;
import org.hcasim.lab.report.page.Table;

/** The errors on sources left out beside the spreadsheet's, and how often the ranges hold. */
final class LeftOutReport implements Report {
  private static final String CAVEAT =
      "Each source is predicted from the other sources alone. The runs are a selection of healthy"
          + " machines, and the model's mechanisms were chosen with all of them in view.";

  /** A GPU's path has ceilings that only a calibration gives, so its runs are scored apart. */
  private enum Memory {
    HOST("Host memory"),
    GPU("GPU memory");

    final String title;

    Memory(String title) {
      this.title = title;
    }

    boolean holds(Prediction prediction) {
      return prediction.run().usesGpu() == (this == GPU);
    }
  }

  private record Errors(double mean, double median, double worst) {
    static Errors of(List<Trial> trials, Function<Trial, Prediction> which) {
      List<Prediction> all = trials.stream().map(which).toList();
      return new Errors(
          Prediction.meanError(all),
          Prediction.medianError(all),
          all.stream().mapToDouble(each -> Math.abs(each.error())).max().orElseThrow());
    }

    List<String> cells() {
      return List.of(
          Format.fixedPercent(mean), Format.fixedPercent(median), Format.wholePercent(worst));
    }

    void putIn(ObjectNode json) {
      json.put("mean", SignificantDigits.six(mean));
      json.put("median", SignificantDigits.six(median)).put("worst", SignificantDigits.six(worst));
    }
  }

  private final LeftOut leftOut;
  private final ValidationReport everyPoint;
  private final List<Table> errorTables = new ArrayList<>();
  private final Table rangeTable = new Table("80% ranges", "runs", "inside", "median width");
  private final ObjectNode json = JsonNodeFactory.instance.objectNode();

  LeftOutReport(LeftOut leftOut) {
    this.leftOut = leftOut;
    Validation all = leftOut.validation();
    everyPoint = new ValidationReport(all, all.scores(), CAVEAT);
    for (Memory memory : Memory.values()) {
      score(memory);
    }
    Predicate<Ranged> plain = each -> !each.calibrated();
    Predicate<Ranged> inHost = each -> Memory.HOST.holds(each.model());
    cover("uncalibrated", "Every run, uncalibrated", plain);
    cover("host_memory", "Host memory, uncalibrated", plain.and(inHost));
    cover(
        "large_messages",
        "Of those, bandwidth from 64 KiB",
        plain.and(inHost).and(each -> each.model().isLargeRate()));
    cover("gpu_memory", "GPU memory, uncalibrated", plain.and(inHost.negate()));
    cover("calibrated", "Host memory, calibrated on one point", plain.negate().and(inHost));
  }

  private void score(Memory memory) {
    Table table =
        new Table(
            memory.title, "points", "mean", "median", "worst", "spreadsheet", "median", "worst");
    ObjectNode measures = json.putObject(Names.of(memory) + "_memory");
    for (Measure measure : Measure.values()) {
      List<Trial> trials =
          leftOut.trials.stream()
              .filter(trial -> trial.measure() == measure && memory.holds(trial.model()))
              .toList();
      if (!trials.isEmpty()) {
        Errors model = Errors.of(trials, Trial::model);
        Errors spreadsheet = Errors.of(trials, Trial::spreadsheet);
        List<String> cells = new ArrayList<>(List.of(measure.title, Format.count(trials.size())));
        cells.addAll(model.cells());
        cells.addAll(spreadsheet.cells());
        table.row(cells, false);
        ObjectNode entry = measures.putObject(Names.of(measure)).put("points", trials.size());
        model.putIn(entry);
        spreadsheet.putIn(entry.putObject("spreadsheet"));
      }
    }
    errorTables.add(table);
  }

  /** Each run counts once, with the share of its points that lie in their range. */
  private void cover(String key, String title, Predicate<Ranged> kept) {
    List<Ranged> points = leftOut.ranges.stream().filter(kept).toList();
    if (points.isEmpty()) {
      return;
    }
    Collection<Double> runs =
        points.stream()
            .collect(
                groupingBy(
                    each -> each.model().run().id(),
                    TreeMap::new,
                    averagingDouble(each -> each.holds() ? 1 : 0)))
            .values();
    double inside = runs.stream().mapToDouble(Double::doubleValue).sum() / runs.size();
    double width =
        Quantiles.median().compute(points.stream().map(each -> each.range().width()).toList());
    rangeTable.row(
        title, Format.count(runs.size()), Format.wholePercent(inside), Format.fixedPercent(width));
    json.withObjectProperty("ranges")
        .putObject(key)
        .put("runs", runs.size())
        .put("inside", SignificantDigits.six(inside))
        .put("median_width", SignificantDigits.six(width));
  }

  @Override
  public String text() {
    StringBuilder text = new StringBuilder();
    errorTables.forEach(table -> text.append(table.text()).append('\n'));
    return text
        + rangeTable.text()
        + "\n"
        + CAVEAT
        + "\nEvery point is on the page, and in --json.\n";
  }

  @Override
  public ObjectNode json() {
    return everyPoint.json(Map.of("left_out", json));
  }

  @Override
  public String html() {
    return everyPoint.html(this::addTo);
  }

  private void addTo(Page page) {
    String caption = "The model's mean, median and worst error, then the spreadsheet's.";
    errorTables.forEach(
        table -> page.table(Page.Width.FULL, "Errors on sources left out", caption, table));
    page.table(Page.Width.FULL, "How often a measurement lies in its range", "", rangeTable);
  }
}

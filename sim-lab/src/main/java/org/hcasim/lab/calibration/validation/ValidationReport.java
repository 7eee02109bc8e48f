package org.hcasim.lab.calibration.validation;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Multimaps;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hcasim.core.Format;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.calibration.SignificantDigits;
import org.hcasim.lab.calibration.validation.Validation.Score;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Page.Width;
import org.hcasim.lab.report.page.Report;
import org.hcasim.lab.report.page.Scale;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.report.page.XyChart;
import org.jspecify.annotations.Nullable;

/** A validation as text, as JSON and as a page. */
final class ValidationReport implements Report {
  private final Validation validation;
  private final String provenance;
  private final List<Score> scores;
  private final Map<List<Object>, Prediction> calibrated = new HashMap<>();

  /** The runs are of the user's own machines, so the errors on their setup as given come first. */
  static ValidationReport ofOwnRuns(Validation validation) {
    List<Score> scores =
        Stream.concat(validation.scoresAsGiven().stream(), validation.scores().stream()).toList();
    return new ValidationReport(validation, scores, "These runs came from the files given.");
  }

  static ValidationReport ofPublishedRuns(Validation validation) {
    return new ValidationReport(
        validation,
        validation.scores(),
        "The profiles were fitted to these published runs; expect more error on other machines.");
  }

  /** {@code provenance} says where the runs came from. */
  ValidationReport(Validation validation, List<Score> scores, String provenance) {
    this.validation = validation;
    this.scores = scores;
    this.provenance = provenance;
    validation.calibrated().forEach(prediction -> calibrated.put(keyOf(prediction), prediction));
  }

  @Override
  public String text() {
    return pointTable().text() + "\n" + scoreTable().text() + "\n" + provenance + "\n";
  }

  @Override
  public ObjectNode json() {
    return json(Map.of());
  }

  /** {@code summaries} go before the errors and the points. */
  ObjectNode json(Map<String, ObjectNode> summaries) {
    ObjectNode json =
        JsonNodeFactory.instance.objectNode().put("format", 1).put("note", provenance);
    json.setAll(summaries);
    ObjectNode errors = json.putObject("errors");
    for (Score score : scores) {
      errors
          .putObject(score.key())
          .put("statistic", score.statistic())
          .put("error", SignificantDigits.six(score.error()))
          .put("points", score.points().size());
    }
    ArrayNode points = json.putArray("points");
    for (Prediction prediction : validation.predictions()) {
      ObjectNode point = points.addObject().put("run", prediction.run().id());
      point.put("bytes", prediction.point().sizeBytes()).put("unit", prediction.unit());
      point.put("measured", SignificantDigits.six(prediction.point().value()));
      point.put("predicted", SignificantDigits.six(prediction.value()));
      point.put("error", SignificantDigits.six(prediction.error()));
      Prediction fitted = calibratedOf(prediction);
      if (fitted != null) {
        point.put("calibrated", SignificantDigits.six(fitted.value()));
        point.put("calibrated_error", SignificantDigits.six(fitted.error()));
      }
    }
    return json;
  }

  @Override
  public String html() {
    return html(this::addScores);
  }

  private void addScores(Page page) {
    for (Score score : scores) {
      page.figure(
          score.title(),
          Format.fixedPercent(score.error()),
          score.statistic() + " of " + score.points().size());
    }
  }

  /** {@code summary} adds what stands between the answer and the plots. */
  String html(Consumer<Page> summary) {
    List<Prediction> all = validation.predictions();
    Page page = new Page("Validation", "Predicted against measured", all.size() + " points");
    page.answer(
        Page.Tone.NEUTRAL,
        "Half of all points are within "
            + Format.fixedPercent(Prediction.medianError(all))
            + ", "
            + validation.predictionsLabel()
            + ".");
    page.detail(provenance);
    if (!validation.calibrated().isEmpty()) {
      page.detail(
          "A figure that is "
              + validation.calibratedLabel()
              + " on a run's smallest size comes from a separate fit to that one point. It shows how well the other sizes follow from it, and says nothing of a calibration file.");
    }
    summary.accept(page);
    plot(page, validation.predictionsLabel(), all);
    plot(page, validation.calibratedLabel() + " on the smallest size", validation.calibrated());
    return page.table(Width.FULL, "Every point", "", pointTable()).html();
  }

  private static void plot(Page page, String state, List<Prediction> predictions) {
    for (List<Prediction> kind : groups(predictions, Prediction::unit).values()) {
      String unit = kind.get(0).unit();
      String title = (kind.get(0).run().isLatency() ? "Latency, " : "Bandwidth, ") + state;
      XyChart match = new XyChart(Scale.log("Measured", unit), Scale.log("Predicted", unit));
      XyChart error = new XyChart(Scale.log2("Message size", "B"), Scale.linear("Error", "%"));
      groups(kind, p -> String.valueOf(p.run().setup().statedAdapter()))
          .forEach(
              (adapter, own) -> {
                match.dots(
                    adapter, own.stream().map(p -> dot(p, p.point().value(), p.value())).toList());
                error.dots(
                    adapter,
                    own.stream().map(p -> dot(p, p.point().sizeBytes(), 100 * p.error())).toList());
              });
      DoubleSummaryStatistics span =
          kind.stream().mapToDouble(p -> p.point().value()).summaryStatistics();
      match.dashes(
          "equal",
          List.of(
              new XyChart.Point(span.getMin(), span.getMin()),
              new XyChart.Point(span.getMax(), span.getMax())));
      page.chart(Width.HALF, title, "A perfect prediction lies on the dashed line.", match);
      page.chart(Width.HALF, "Its error by size", "Above zero, the model is too high.", error);
    }
  }

  private static Map<String, List<Prediction>> groups(
      List<Prediction> predictions, Function<Prediction, String> key) {
    return new TreeMap<>(Multimaps.asMap(Multimaps.index(predictions, key::apply)));
  }

  private static XyChart.Point dot(Prediction prediction, double x, double y) {
    return new XyChart.Point(
        x, y, 0, "", prediction.run().id() + ", " + prediction.point().sizeBytes() + " B");
  }

  private Table scoreTable() {
    Table table = new Table("error", "points", "", "");
    for (Score score : scores) {
      String count = Integer.toString(score.points().size());
      table.row(Format.fixedPercent(score.error()), count, score.statistic(), score.title());
    }
    List<Prediction> all = validation.predictions();
    String median = Format.fixedPercent(Prediction.medianError(all));
    return table.row(
        median,
        Integer.toString(all.size()),
        "median",
        "Every point, " + validation.predictionsLabel());
  }

  private Table pointTable() {
    Table table =
        new Table(
            "run",
            "bytes",
            "measured",
            "",
            "predicted",
            "error",
            validation.calibratedLabel(),
            "error");
    for (Prediction prediction : validation.predictions()) {
      Prediction fitted = calibratedOf(prediction);
      table.row(
          prediction.run().id(),
          Integer.toString(prediction.point().sizeBytes()),
          SignificantDigits.four(prediction.point().value()),
          prediction.unit(),
          SignificantDigits.four(prediction.value()),
          Format.signedPercent(prediction.error()),
          fitted == null ? "" : SignificantDigits.four(fitted.value()),
          fitted == null ? "" : Format.signedPercent(fitted.error()));
    }
    return table;
  }

  private @Nullable Prediction calibratedOf(Prediction prediction) {
    return calibrated.get(keyOf(prediction));
  }

  private static List<Object> keyOf(Prediction prediction) {
    return List.of(prediction.run().id(), prediction.point());
  }
}

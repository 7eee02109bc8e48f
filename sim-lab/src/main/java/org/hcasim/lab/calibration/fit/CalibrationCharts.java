package org.hcasim.lab.calibration.fit;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Page.Width;
import org.hcasim.lab.report.page.Scale;
import org.hcasim.lab.report.page.XyChart;

/** The charts of a calibration: for each run, what was measured, and the model before and after. */
final class CalibrationCharts {
  private static final int MAX_CHARTS = 40;

  private CalibrationCharts() {}

  /** The lists hold the same points in the same order. */
  static void addTo(Page page, List<Prediction> before, List<Prediction> after) {
    Map<String, List<Integer>> byTest = new LinkedHashMap<>();
    for (int i = 0; i < before.size(); i++) {
      byTest.computeIfAbsent(before.get(i).run().id(), id -> new ArrayList<>()).add(i);
    }
    page.chart(
        Width.FULL,
        "Error of each point",
        "Above zero, the model is too high.",
        new XyChart(Scale.log2("Message size", "B"), Scale.linear("Error", "%"))
            .dots("before", points(before, each -> 100 * each.error()))
            .dots("after", points(after, each -> 100 * each.error())));
    byTest.values().stream()
        .filter(indices -> indices.size() > 1)
        .limit(MAX_CHARTS)
        .forEach(
            indices ->
                addRun(
                    page,
                    Lists.transform(indices, before::get),
                    Lists.transform(indices, after::get)));
  }

  private static void addRun(Page page, List<Prediction> before, List<Prediction> after) {
    Prediction first = before.get(0);
    Scale y = Scale.log(first.run().isLatency() ? "Latency" : "Bandwidth", first.unit());
    page.chart(
        Width.HALF,
        first.run().command().toString(),
        first.run().id(),
        new XyChart(Scale.log2("Message size", "B"), y)
            .dashes("before", points(before, Prediction::value))
            .line("after", points(after, Prediction::value))
            .dots("measured", points(before, each -> each.point().value())));
  }

  private static List<XyChart.Point> points(
      List<Prediction> predictions, ToDoubleFunction<Prediction> value) {
    return predictions.stream()
        .map(
            each ->
                new XyChart.Point(
                    each.point().sizeBytes(), value.applyAsDouble(each), 0, "", each.run().id()))
        .sorted(Comparator.comparingDouble(XyChart.Point::x))
        .toList();
  }
}

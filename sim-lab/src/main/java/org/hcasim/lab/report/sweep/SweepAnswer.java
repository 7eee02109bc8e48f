package org.hcasim.lab.report.sweep;

import static org.hcasim.lab.study.sweep.SweepResults.LEAD;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.hcasim.core.Format;
import org.hcasim.lab.report.page.Answer;
import org.hcasim.lab.report.page.Page.Tone;
import org.hcasim.lab.study.Grid;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.Row;
import org.hcasim.lab.study.sweep.Curve;
import org.hcasim.lab.study.sweep.Curve.Stretch;
import org.hcasim.lab.study.sweep.Estimate;
import org.hcasim.lab.study.sweep.Knee;
import org.hcasim.lab.study.sweep.Knee.Form;
import org.hcasim.lab.study.sweep.SweepPoint;
import org.hcasim.lab.study.sweep.SweepResults;

/** Says in a few sentences what a sweep shows about its leading metric. */
final class SweepAnswer {

  private static final int MAX_STRETCHES = 4;
  private static final String NEAR = "within " + Format.percent(Knee.TOLERANCE) + " of its best";

  private final SweepResults results;
  private final Grid grid;
  private final Metric metric;
  private final List<String> sentences = new ArrayList<>();

  private SweepAnswer(SweepResults results) {
    this.results = results;
    this.grid = results.grid();
    this.metric = results.lead();
  }

  /** {@code curves} are those that have a value of the leading metric. */
  static Answer of(SweepResults results, List<Curve> curves) {
    return new SweepAnswer(results).answer(curves);
  }

  /** A mean, with its confidence interval if it has one. */
  static String format(Metric metric, Estimate estimate) {
    double share = estimate.halfWidth() / Math.abs(estimate.mean());
    return metric.format(estimate.mean())
        + (Double.isFinite(share) ? " +/- " + Format.percent(share) : "");
  }

  private Answer answer(List<Curve> curves) {
    List<SweepPoint> known = results.known();
    if (known.isEmpty()) {
      sentences.add("No run completed, so there is no " + metric.label() + " to show.");
    } else if (results.points().size() == 1) {
      sentences.add(metric.label() + " is " + value(known.get(0)) + limitOf(known.get(0)) + ".");
    } else if (!grid.axes().get(Curve.mainAxis(grid)).isOrdered()) {
      extremes(known);
    } else if (curves.size() == 1) {
      knee(curves.get(0));
      bottlenecks(curves.get(0).stretches(LEAD));
    } else {
      knees(curves);
      extremes(known);
    }
    if (results.seeds() > 1 && !known.isEmpty()) {
      boolean random =
          known.stream()
              .flatMap(point -> point.estimates().stream())
              .anyMatch(estimate -> estimate.halfWidth() > 0);
      sentences.add(
          random
              ? "Figures are means over "
                  + results.seeds()
                  + " seeds, with 95% confidence intervals."
              : "The seed changed none of these figures, so their confidence intervals have no width.");
    }
    unfinished();
    return new Answer(known.isEmpty() ? Tone.BAD : Tone.NEUTRAL, sentences);
  }

  private void knee(Curve curve) {
    Knee knee = kneeOf(curve);
    String name = metric.label();
    sentences.add(
        switch (knee.form()) {
          case FLAT ->
              "There is no knee: %s is %s, %s, throughout."
                  .formatted(name, NEAR, metric.format(knee.best()));
          case STILL_IMPROVING ->
              "The knee lies past this range: %s still improves at %s, where it is %s."
                  .formatted(name, at(knee.end()), value(knee.end()));
          case LEVELS_OFF ->
              "The knee is at %s: %s reaches %s there, %s."
                  .formatted(at(knee.first()), name, value(knee.first()), NEAR);
          case TURNS_WORSE ->
              "The knee is at %s: past it, %s worsens%s"
                  .formatted(at(knee.last()), name, span(knee.last(), knee.end()));
          case WORSENS_THROUGHOUT ->
              "There is no knee in this range: from %s on, %s worsens%s"
                  .formatted(at(knee.first()), name, span(knee.first(), knee.end()));
        });
    if (knee.form() == Form.LEVELS_OFF && !knee.last().equals(knee.end())) {
      sentences.add("Past " + at(knee.last()) + " it worsens" + span(knee.last(), knee.end()));
    }
  }

  private String span(SweepPoint from, SweepPoint to) {
    return " from " + value(from) + " to " + value(to) + " at " + at(to) + ".";
  }

  /** Says what the table's column says, and so cannot disagree with it. */
  private void bottlenecks(List<Stretch> stretches) {
    if (stretches.stream().anyMatch(stretch -> stretch.bottleneck().isEmpty())) {
      return;
    }
    if (stretches.size() > MAX_STRETCHES) {
      sentences.add(
          "The bottleneck changes " + (stretches.size() - 1) + " times; the table has each.");
    } else {
      sentences.add(
          "The bottleneck is "
              + stretches.get(0).bottleneck()
              + (stretches.size() == 1 ? " throughout" : " up to " + at(stretches.get(0).last()))
              + stretches.stream()
                  .skip(1)
                  .map(next -> ", then " + next.bottleneck() + " from " + at(next.first()))
                  .collect(Collectors.joining())
              + ".");
    }
  }

  private void knees(List<Curve> curves) {
    List<Curve> bent = new ArrayList<>();
    Map<Form, List<Curve>> unbent = new EnumMap<>(Form.class);
    for (Curve curve : curves) {
      Knee knee = kneeOf(curve);
      (knee.point().isPresent()
              ? bent
              : unbent.computeIfAbsent(knee.form(), form -> new ArrayList<>()))
          .add(curve);
    }
    unbent.forEach((form, some) -> sentences.add(withoutKnee(form, which(some, curves))));
    if (!bent.isEmpty()) {
      Comparator<Curve> alongAxis =
          Comparator.comparingDouble(curve -> curve.amount(bendOf(curve)));
      Curve least = Collections.min(bent, alongAxis);
      Curve most = Collections.max(bent, alongAxis);
      // What holds for most curves leads.
      sentences.add(
          2 * bent.size() >= curves.size() ? 0 : sentences.size(),
          "The knee of "
              + metric.label()
              + (alongAxis.compare(least, most) == 0
                  ? " is at " + at(bendOf(least)) + which(bent, curves)
                  : " moves from "
                      + at(bendOf(least))
                      + " with "
                      + least.name()
                      + " to "
                      + at(bendOf(most))
                      + " with "
                      + most.name())
              + ".");
    }
  }

  private String withoutKnee(Form form, String which) {
    return form == Form.STILL_IMPROVING
        ? "The knee lies past this range"
            + which
            + ": "
            + metric.label()
            + " still improves at its end."
        : "There is no knee"
            + which
            + ": "
            + metric.label()
            + (form == Form.FLAT ? " is " + NEAR : " worsens")
            + " throughout.";
  }

  private static String which(List<Curve> some, List<Curve> all) {
    if (some.size() == all.size()) {
      return all.size() == 2 ? " on both curves" : " on all " + all.size() + " curves";
    }
    return some.size() == 1
        ? " with " + some.get(0).name()
        : " on " + some.size() + " of the " + all.size() + " curves";
  }

  private Knee kneeOf(Curve curve) {
    return curve.knee(LEAD, metric.higherIsBetter());
  }

  private SweepPoint bendOf(Curve curve) {
    return kneeOf(curve).point().orElseThrow();
  }

  private void extremes(List<SweepPoint> known) {
    SweepPoint best = Collections.max(known, results.byMerit());
    SweepPoint worst = Collections.min(known, results.byMerit());
    sentences.add(
        metric.label()
            + " is best with "
            + grid.describe(best.setting())
            + ": "
            + value(best)
            + limitOf(best)
            + ".");
    if (worst.mean(LEAD) != best.mean(LEAD)) {
      sentences.add(
          "It is worst with %s: %s%s."
              .formatted(grid.describe(worst.setting()), value(worst), limitOf(worst)));
    } else if (known.size() > 1) {
      sentences.add("It is the same with every setting that completed.");
    }
  }

  private void unfinished() {
    results.points().stream()
        .filter(point -> !point.outcome().equals(Row.COMPLETED))
        .findFirst()
        .ifPresent(
            first ->
                sentences.add(
                    results.outcomes().elementSet().stream()
                            .filter(outcome -> !outcome.equals(Row.COMPLETED))
                            .map(outcome -> results.outcomes().count(outcome) + " " + outcome)
                            .collect(
                                Collectors.joining(
                                    ", ", "Not completed, and left out above: ", "."))
                        + (first.reason().isEmpty()
                            ? ""
                            : (grid.axes().isEmpty()
                                    ? " The first: "
                                    : " At " + grid.describe(first.setting()) + ": ")
                                + first.reason())));
  }

  private String value(SweepPoint point) {
    return format(metric, point.estimates().get(LEAD));
  }

  private static String limitOf(SweepPoint point) {
    String resource = point.bottlenecks().get(LEAD);
    return resource.isEmpty() ? "" : " (bottleneck: " + resource + ")";
  }

  private String at(SweepPoint point) {
    return grid.describeAxis(point.setting(), Curve.mainAxis(grid));
  }
}

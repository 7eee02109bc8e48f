package org.hcasim.lab.report.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.hcasim.core.Format;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.spread.Interval;
import org.hcasim.lab.study.OwnFigure;
import org.hcasim.lab.study.SharedHeap;
import org.hcasim.lab.study.SpreadRuns;
import org.hcasim.lab.study.Workers;
import org.hcasim.lab.study.compare.Comparison;
import org.hcasim.lab.study.compare.Comparison.Pair;
import org.hcasim.lab.study.compare.Side;

/** Says whether a difference holds on the quick and the slow host too. Both sides get the same. */
public final class SpreadAnswer {
  /** A smaller change counts as none. */
  private static final double LEAST_CHANGE = 0.01;

  private static final int MAX_SENTENCES = 6;

  private static final List<OwnFigure> OF_STREAMS =
      List.of(
          new OwnFigure("throughput", "gbps"), new OwnFigure("median latency", "latency_ns.p50"));

  private SpreadAnswer() {}

  /** Runs both sides on both hosts. Empty if there is no difference to examine. */
  public static List<String> of(
      List<Side> sides, Comparison comparison, SharedHeap heap, Workers workers) {
    Scenario first = sides.get(0).scenario();
    Scenario second = sides.get(1).scenario();
    if (!comparison.bothCompleted() || comparison.inputs().isEmpty()) {
      return List.of();
    } else if (first == null || second == null || first.hasPrograms() || second.hasPrograms()) {
      return List.of(
          "Other machines were not tried: that takes two scenarios without real programs.");
    }
    List<Supplier<SpreadRuns>> runs =
        List.of(
            () -> SpreadRuns.of(first, comparison.a(), heap::run),
            () -> SpreadRuns.of(second, comparison.b(), heap::run));
    List<SpreadRuns> both = workers.map(runs, Supplier::get);
    return of(both.get(0), both.get(1));
  }

  private static List<String> of(SpreadRuns a, SpreadRuns b) {
    if (!a.allCompleted() || !b.allCompleted()) {
      return List.of(
          "This does not hold over the whole spread between machines: on a quick or a slow host, a run does not complete.");
    }
    List<Pair> pairs = new Comparison(a.given(), b.given()).pairs();
    List<String> doubts = new ArrayList<>();
    List<String> holds = new ArrayList<>();
    for (Pair pair : pairs) {
      for (OwnFigure figure : pair.ownFigures().isEmpty() ? OF_STREAMS : pair.ownFigures()) {
        double[] before = a.values(figure.of(pair.nameInA()));
        double[] changes = b.values(figure.of(pair.nameInB()));
        Arrays.setAll(changes, i -> changes[i] / before[i] - 1);
        Interval span = Interval.around(changes);
        if (Double.isFinite(span.high() - span.low())
            && Math.max(-span.low(), span.high()) >= LEAST_CHANGE) {
          boolean everywhere = span.low() >= LEAST_CHANGE || span.high() <= -LEAST_CHANGE;
          (everywhere ? holds : doubts)
              .add(
                  Format.format(
                      "The difference in %s%s %s over the whole spread between machines: from %s to %s.",
                      figure.name(),
                      pairs.size() > 1 ? " of " + pair.name() : "",
                      everywhere ? "holds" : "does not hold",
                      Format.signedPercent(span.low()),
                      Format.signedPercent(span.high())));
        }
      }
    }
    doubts.addAll(holds);
    return doubts.stream().limit(MAX_SENTENCES).toList();
  }
}

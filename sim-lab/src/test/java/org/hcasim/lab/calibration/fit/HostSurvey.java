package org.hcasim.lab.calibration.fit;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.calibration.fit.PairDifference.Direction;
import org.hcasim.lab.scenario.Calibration;

/** What bench/hosts runs. Its arguments are names of machines, by default all. */
public final class HostSurvey {
  private static final double CLOSE = 0.15;

  private static final String UNLISTED = "not listed";

  private final Map<String, Integer> missesByReason = new TreeMap<>();
  private final List<String> errorRows = new ArrayList<>();
  private final Map<String, Directions> directionsByPair = new TreeMap<>();

  private static final class Directions {
    final Multiset<Direction> uncalibrated = EnumMultiset.create(Direction.class);
    final Multiset<Direction> calibrated = EnumMultiset.create(Direction.class);
  }

  private HostSurvey() {}

  public static void main(String[] names) {
    HostSurvey survey = new HostSurvey();
    (names.length == 0
            ? PublishedHost.ALL.stream()
            : Arrays.stream(names).map(PublishedHost::named))
        .forEach(survey::add);
    survey.print();
    System.exit(survey.missesByReason.containsKey(UNLISTED) ? 1 : 0);
  }

  private void add(PublishedHost host) {
    Calibration calibration = host.calibration();
    System.err.println(host.name() + " " + Params.toJson(calibration));
    HostModel calibrated = new HostModel(calibration);
    HostModel plain = new HostModel(null);
    PairDifference.among(host.runs()).forEach(each -> count(each, plain, calibrated));
    List<MeasuredRun> others = host.runs().stream().filter(run -> !host.isFitted(run)).toList();
    List<Prediction> points = new ArrayList<>();
    for (MeasuredRun run : others) {
      for (MeasuredPoint point : run.points()) {
        Prediction each = new Prediction(run, point, calibrated.applyAsDouble(run, point));
        System.err.printf(
            "other %s %d: measured %.4g, error %+.0f%%%n",
            run.id(), point.sizeBytes(), point.value(), 100 * each.error());
        points.add(each);
      }
    }
    if (!others.isEmpty()) {
      errorRows.add(errorRow(host, others.size(), points));
    }
  }

  private void count(PairDifference each, HostModel plain, HostModel calibrated) {
    Direction before = each.direction(plain);
    Direction after = each.direction(calibrated);
    System.err.printf(
        "pair %s %d: measured %.3f, uncalibrated %.3f %s, calibrated %.3f %s%n",
        each.runs(),
        each.sizeBytes(),
        each.measuredRatio(),
        each.ratio(plain),
        before,
        each.ratio(calibrated),
        after);
    if (before != Direction.RIGHT || after != Direction.RIGHT) {
      KnownMiss.Reason reason = KnownMiss.reasonFor(each, after != Direction.RIGHT);
      String name = reason == null ? UNLISTED : Names.of(reason);
      System.err.println("  reason: " + name);
      missesByReason.merge(
          after == Direction.RIGHT && reason != null ? "right once calibrated" : name,
          1,
          Integer::sum);
    }
    for (String row : List.of("`" + each.pair() + "`", "all")) {
      Directions counts = directionsByPair.computeIfAbsent(row, key -> new Directions());
      counts.uncalibrated.add(before);
      counts.calibrated.add(after);
    }
  }

  private static String errorRow(PublishedHost host, int others, List<Prediction> points) {
    List<Double> errors = points.stream().map(Prediction::error).sorted().toList();
    return "| `%s` | %d | %d | %d | %d | %.1f%% | %+.0f%% to %+.0f%% |"
        .formatted(
            host.name(),
            host.runs().size() - others,
            others,
            points.size(),
            errors.stream().filter(error -> Math.abs(error) <= CLOSE).count(),
            100 * Prediction.medianError(points),
            100 * errors.get(0),
            100 * errors.get(errors.size() - 1));
  }

  private static String listed(Multiset<Direction> counts) {
    return "%d, %d, %d"
        .formatted(
            counts.count(Direction.RIGHT),
            counts.count(Direction.NONE),
            counts.count(Direction.WRONG));
  }

  private void print() {
    System.out.println(
        "| Machine | Runs fitted | Other runs | Their points | Within 15% | Median error | Errors |");
    System.out.println("|---|---|---|---|---|---|---|");
    errorRows.forEach(System.out::println);
    System.out.println();
    System.out.println("| Pair | Differences | Uncalibrated: right, none, wrong | Calibrated |");
    System.out.println("|---|---|---|---|");
    directionsByPair.forEach(
        (pair, counts) ->
            System.out.printf(
                "| %s | %d | %s | %s |%n",
                pair,
                counts.calibrated.size(),
                listed(counts.uncalibrated),
                listed(counts.calibrated)));
    System.out.println();
    missesByReason.forEach((reason, count) -> System.out.println(reason + ": " + count));
  }
}

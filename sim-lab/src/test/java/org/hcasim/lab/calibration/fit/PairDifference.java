package org.hcasim.lab.calibration.fit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;

/** Two runs of one {@code pair}, at a size where their measurements differ by more than 5%. */
record PairDifference(
    MeasuredRun first, MeasuredPoint firstPoint, MeasuredRun second, MeasuredPoint secondPoint) {
  private static final double MEASURED_APART = Math.log(1.05);

  /** Predictions that lie closer than this give no direction. */
  private static final double PREDICTED_APART = Math.log(1.01);

  enum Direction {
    RIGHT,
    NONE,
    WRONG
  }

  static List<PairDifference> among(List<MeasuredRun> runs) {
    List<PairDifference> found = new ArrayList<>();
    for (int i = 0; i < runs.size(); i++) {
      String pair = PublishedHost.PAIRS.get(runs.get(i).id());
      for (MeasuredRun later : runs.subList(i + 1, runs.size())) {
        if (pair != null && pair.equals(PublishedHost.PAIRS.get(later.id()))) {
          found.addAll(between(runs.get(i), later));
        }
      }
    }
    return found;
  }

  /** Runs of a single size are compared even if it is not the same. */
  private static List<PairDifference> between(MeasuredRun first, MeasuredRun second) {
    boolean single = first.points().size() == 1 && second.points().size() == 1;
    return first.points().stream()
        .flatMap(
            point ->
                second.points().stream()
                    .filter(other -> single || other.sizeBytes() == point.sizeBytes())
                    .map(other -> new PairDifference(first, point, second, other)))
        .filter(each -> Math.abs(Math.log(each.measuredRatio())) > MEASURED_APART)
        .toList();
  }

  String pair() {
    return PublishedHost.PAIRS.get(first.id());
  }

  /** Such as {@code aicr-ab 2/4}, with the last parts of the runs' ids. */
  String runs() {
    return pair() + " " + serial(first) + "/" + serial(second);
  }

  int sizeBytes() {
    return firstPoint.sizeBytes();
  }

  double measuredRatio() {
    return firstPoint.value() / secondPoint.value();
  }

  double ratio(ToDoubleBiFunction<MeasuredRun, MeasuredPoint> model) {
    return model.applyAsDouble(first, firstPoint) / model.applyAsDouble(second, secondPoint);
  }

  Direction direction(ToDoubleBiFunction<MeasuredRun, MeasuredPoint> model) {
    double along = Math.log(ratio(model)) * Math.signum(Math.log(measuredRatio()));
    if (Math.abs(along) < PREDICTED_APART) {
      return Direction.NONE;
    }
    return along > 0 ? Direction.RIGHT : Direction.WRONG;
  }

  private static String serial(MeasuredRun run) {
    return run.id().substring(run.id().lastIndexOf('-') + 1);
  }
}

package org.hcasim.lab.calibration.validation;

import static org.hcasim.lab.calibration.MeasuredPoint.LARGE_BYTES;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.calibration.fit.OneRunFit;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.spread.Machines;

/**
 * The model's predictions for measured runs, and their errors.
 *
 * @param predictions every point, on the setup as it was given
 * @param calibrated the other points of each sweep, after calibrating on its smallest size alone
 * @param hasCalibration whether the user gave one
 */
record Validation(
    List<Prediction> predictions, List<Prediction> calibrated, boolean hasCalibration) {

  private static final int SMALL_BYTES = 64;
  private static final int LEAST_SIZES = 3;

  /** A headline error. */
  record Score(String key, String title, boolean isMedian, List<Prediction> points) {
    double error() {
      return isMedian ? Prediction.medianError(points) : Prediction.meanError(points);
    }

    String statistic() {
      return isMedian ? "median" : "mean";
    }
  }

  static Validation of(List<MeasuredRun> runs) {
    Machines machines = Machines.published();
    return new Validation(
        runs.parallelStream().flatMap(run -> run.predict().stream()).toList(),
        runs.parallelStream()
            .filter(Validation::isSweep)
            .flatMap(run -> fromSmallest(run, machines).stream())
            .toList(),
        runs.stream().anyMatch(run -> run.setup().calibration() != null));
  }

  /** How reports label {@link #predictions}. */
  String predictionsLabel() {
    return hasCalibration() ? "with the calibration given" : "uncalibrated";
  }

  /** How reports label {@link #calibrated}. */
  String calibratedLabel() {
    return hasCalibration() ? "recalibrated" : "calibrated";
  }

  /** The headline errors that have at least one point. */
  List<Score> scores() {
    Predicate<Prediction> latency = p -> p.run().isLatency();

    return Stream.of(
            new Score(
                "bandwidth",
                "Bandwidth at 64 KiB and above, " + predictionsLabel(),
                true,
                predictions.stream().filter(Prediction::isLargeRate).toList()),
            new Score(
                "latency",
                "Latency, " + calibratedLabel() + " on a run's smallest size",
                false,
                calibrated.stream().filter(latency).toList()),
            new Score(
                "message_rate",
                "Message rate below 64 KiB, " + calibratedLabel() + " on a run's smallest size",
                false,
                calibrated.stream().filter(latency.negate()).toList()))
        .filter(score -> !score.points().isEmpty())
        .toList();
  }

  /**
   * The errors of small messages and of latency with no fit of their own, where there are points.
   */
  List<Score> scoresAsGiven() {
    Predicate<Prediction> latency = p -> p.run().isLatency();
    Predicate<Prediction> small = p -> p.point().sizeBytes() < LARGE_BYTES;
    return Stream.of(
            new Score(
                "latency_as_given",
                "Latency, " + predictionsLabel(),
                false,
                predictions.stream().filter(latency).toList()),
            new Score(
                "message_rate_as_given",
                "Message rate below 64 KiB, " + predictionsLabel(),
                false,
                predictions.stream().filter(latency.negate().and(small)).toList()))
        .filter(score -> !score.points().isEmpty())
        .toList();
  }

  static boolean isSweep(MeasuredRun run) {
    return run.points().size() >= LEAST_SIZES && run.smallest().sizeBytes() <= SMALL_BYTES;
  }

  static List<Prediction> fromSmallest(MeasuredRun run, Machines machines) {
    MeasuredPoint smallest = run.smallest();
    Calibration calibration = OneRunFit.times(run.with(List.of(smallest)), machines);
    MeasuredRun others =
        run.withSizes(
            bytes -> bytes > smallest.sizeBytes() && (run.isLatency() || bytes < LARGE_BYTES));
    return others.calibrated(calibration).predict();
  }
}

package org.hcasim.lab.calibration;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hcasim.lab.scenario.Calibration;

/**
 * Predicted against measured.
 *
 * @param uncalibrated every point, on the setup as it was given
 * @param calibrated the other points of each sweep, after calibrating on its smallest size alone
 */
public record Validation(List<Prediction> uncalibrated, List<Prediction> calibrated) {
  private static final int LARGE_BYTES = 64 << 10;
  private static final int SMALL_BYTES = 64;
  private static final int LEAST_SIZES = 3;

  /** One of the three headline errors. */
  public record Score(String key, String title, boolean isMedian, List<Prediction> points) {
    public double error() {
      return isMedian ? Prediction.medianError(points) : Prediction.meanError(points);
    }

    String statistic() {
      return isMedian ? "median" : "mean";
    }
  }

  public static Validation of(List<MeasuredRun> runs) {
    return new Validation(
        runs.parallelStream().flatMap(run -> run.predict().stream()).toList(),
        runs.parallelStream()
            .filter(Validation::isSweep)
            .flatMap(run -> fromSmallest(run).stream())
            .toList());
  }

  /** Those that have points. */
  public List<Score> scores() {
    Predicate<Prediction> latency = p -> p.run().isLatency();
    Predicate<Prediction> large = p -> p.point().sizeBytes() >= LARGE_BYTES;
    return Stream.of(
            new Score(
                "bandwidth",
                "Bandwidth at 64 KiB and above, uncalibrated",
                true,
                uncalibrated.stream().filter(latency.negate().and(large)).toList()),
            new Score(
                "latency",
                "Latency, calibrated on a run's smallest size",
                false,
                calibrated.stream().filter(latency).toList()),
            new Score(
                "message_rate",
                "Message rate below 64 KiB, likewise",
                false,
                calibrated.stream().filter(latency.negate()).toList()))
        .filter(score -> !score.points().isEmpty())
        .toList();
  }

  static boolean isSweep(MeasuredRun run) {
    return run.points().size() >= LEAST_SIZES && run.smallest().sizeBytes() <= SMALL_BYTES;
  }

  static List<Prediction> fromSmallest(MeasuredRun run) {
    Point smallest = run.smallest();
    Calibrator calibrator = new Calibrator(List.of(run.with(List.of(smallest))));
    Calibration calibration = calibrator.calibration(calibrator.fit(), List.of());
    List<Point> others =
        run.points().stream()
            .filter(point -> point.sizeBytes() > smallest.sizeBytes())
            .filter(point -> run.isLatency() || point.sizeBytes() < LARGE_BYTES)
            .toList();
    return others.isEmpty() ? List.of() : run.with(others).calibrated(calibration).predict();
  }
}

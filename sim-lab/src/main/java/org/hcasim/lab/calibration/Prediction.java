package org.hcasim.lab.calibration;

import com.google.common.math.Quantiles;
import java.util.List;
import org.hcasim.lab.scenario.Calibration;

/** A measured point and the model's value for it, in the same unit. */
public record Prediction(MeasuredRun run, MeasuredPoint point, double value) {
  /** Signed, as a share of the measured value. */
  public double error() {
    return value / point.value() - 1;
  }

  public boolean isLargeRate() {
    return !run.isLatency() && point.sizeBytes() >= MeasuredPoint.LARGE_BYTES;
  }

  public String unit() {
    return run.isLatency() ? "us" : "Gb/s";
  }

  public double logRatio() {
    return Math.log(Math.max(value, Double.MIN_NORMAL) / point.value());
  }

  public static List<Prediction> of(List<MeasuredRun> runs) {
    return runs.stream().flatMap(run -> run.predict().stream()).toList();
  }

  public static List<Prediction> of(List<MeasuredRun> runs, Calibration calibration) {
    return of(runs.stream().map(run -> run.calibrated(calibration)).toList());
  }

  /** The residuals that a fit minimises. */
  public static double[] logRatios(List<MeasuredRun> runs, Calibration calibration) {
    return of(runs, calibration).stream().mapToDouble(Prediction::logRatio).toArray();
  }

  public static double meanError(List<Prediction> predictions) {
    return predictions.stream().mapToDouble(p -> Math.abs(p.error())).sum() / predictions.size();
  }

  public static double medianError(List<Prediction> predictions) {
    return Quantiles.median().compute(predictions.stream().map(p -> Math.abs(p.error())).toList());
  }
}

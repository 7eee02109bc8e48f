package org.hcasim.lab.calibration.fit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleBiFunction;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.scenario.Calibration;

/** Predicts published points with a calibration, or with none if it is null, each only once. */
final class HostModel implements ToDoubleBiFunction<MeasuredRun, MeasuredPoint> {
  private final Calibration calibration;
  private final Map<String, Double> known = new HashMap<>();

  HostModel(Calibration calibration) {
    this.calibration = calibration;
  }

  @Override
  public double applyAsDouble(MeasuredRun run, MeasuredPoint point) {
    return known.computeIfAbsent(
        run.id() + " " + point.sizeBytes(),
        key -> run.with(List.of(point)).calibrated(calibration).predict().get(0).value());
  }
}

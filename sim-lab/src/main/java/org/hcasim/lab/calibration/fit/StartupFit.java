package org.hcasim.lab.calibration.fit;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hcasim.core.Format;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.Prediction;

/** Fits the slow start to large messages that were sent one at a time. */
final class StartupFit {
  private static final String TRIPS = "adapter.startup_round_trips";
  private static final String BYTES = "adapter.startup_bytes";

  // Smaller messages hardly show it, and larger ones show the link's rate.
  static final int MIN_BYTES = 16 << 10;
  private static final int MAX_BYTES = 1 << 20;

  /** Fewer sizes show the time lost, but not over how many bytes. */
  private static final int SIZES_FOR_BYTES = 3;

  private static final RobustFit.Range[] RANGES = {
    new RobustFit.Range(0, 100, 2), new RobustFit.Range(16, 1024, 32)
  };

  /** More than on any published machine. */
  private static final int MOST_PLAUSIBLE_TRIPS = 40;

  private StartupFit() {}

  static Optional<String> warning(Map<String, CalibrationDraft.Fitted> fitted) {
    return Optional.ofNullable(fitted.get(TRIPS))
        .filter(trips -> Double.parseDouble(trips.value()) > MOST_PLAUSIBLE_TRIPS)
        .map(
            trips ->
                Format.format(
                    "%s is %s, outside its plausible range of 0 to %d. It probably stands in for a slower link or slot than the setup states.",
                    TRIPS, trips.value(), MOST_PLAUSIBLE_TRIPS));
  }

  /** Call it once the path's delay is fitted. */
  static void fit(CalibrationDraft draft, List<MeasuredRun> measured) {
    List<MeasuredRun> runs = largeAndAlone(measured);
    if (runs.isEmpty()
        || runs.get(0).states("adapter", "startup_round_trips")
        || runs.get(0).states("adapter", "startup_bytes")) {
      return;
    }
    AdapterSpec adapter = runs.get(0).calibrated(draft.calibration()).test().hardware().adapter();
    if (adapter.startupBytes() == 0
        || Arrays.stream(Prediction.logRatios(runs, draft.calibration()))
            .allMatch(each -> Math.abs(each) < RobustFit.NOISE)) {
      return;
    }
    long sizes =
        runs.stream()
            .flatMap(run -> run.points().stream())
            .map(MeasuredPoint::sizeBytes)
            .distinct()
            .count();
    int open = sizes < SIZES_FOR_BYTES ? 1 : 2;
    double[] start = {adapter.startupRoundTrips(), adapter.startupBytes() / 1024.0};
    double[] best =
        new RobustFit(
                values -> {
                  CalibrationDraft trial = new CalibrationDraft(draft.calibration());
                  keep(trial, values);
                  return Prediction.logRatios(runs, trial.calibration());
                },
                Arrays.copyOf(RANGES, open))
            .minimise(Arrays.copyOf(start, open));
    keep(draft, best);
  }

  private static void keep(CalibrationDraft draft, double[] values) {
    String trips = Double.toString(Math.round(100 * values[0]) / 100.0);
    draft.keep(TRIPS, trips, "bus round trips that a large message loses after an idle time");
    if (values.length > 1) {
      draft.keep(BYTES, Math.round(values[1]) + "KiB", "the payload over which it loses them");
    }
  }

  private static List<MeasuredRun> largeAndAlone(List<MeasuredRun> runs) {
    return runs.stream()
        .filter(run -> run.showsLatency() && run.isInLocalMemory())
        .map(run -> run.withSizes(bytes -> bytes >= MIN_BYTES && bytes <= MAX_BYTES))
        .filter(run -> !run.points().isEmpty())
        .toList();
  }
}

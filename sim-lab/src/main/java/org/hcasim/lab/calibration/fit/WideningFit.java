package org.hcasim.lab.calibration.fit;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.hcasim.core.Time;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.perftest.Buffers;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.scenario.Calibration;

/**
 * Fits the time for which the link between sockets stays at half width. A run that outlasts it
 * loses half of that time, whatever the size of its messages.
 */
final class WideningFit {
  /** Slower rows end before the link widens, and faster ones lose too little to measure. */
  private static final double LEAST_SHARE = 0.6;

  private static final double MOST_SHARE = 0.98;
  private static final int LEAST_ROWS = 3;
  private static final double MAX_PS = 100.0 * Time.MS;

  /** The sizes, below and at which a value is tried. Larger ones cost more and show less. */
  private static final int MAX_TRIED_BYTES = 64 << 10;

  private static final int LEAST_TRIED_BYTES = 2 << 10;

  private WideningFit() {}

  static void fit(CalibrationDraft draft, List<MeasuredRun> runs) {
    List<Level> sweeps =
        runs.stream()
            .filter(run -> !run.isLatency() && !run.test().settings.isTimed())
            .flatMap(run -> Level.of(run).stream())
            .filter(level -> lossesPs(level).size() >= LEAST_ROWS)
            .toList();
    fitOne(draft, "reads", crossing(sweeps, Level::sources, Level::targets));
    fitOne(draft, "writes", crossing(sweeps, Level::targets, Level::sources));
  }

  /** The runs that cross the link at this end. If some cross it nowhere else, only those. */
  private static List<Level> crossing(
      List<Level> levels,
      Function<Level, List<Buffers.End>> ends,
      Function<Level, List<Buffers.End>> otherEnds) {
    List<Level> all = levels.stream().filter(level -> crosses(ends.apply(level))).toList();
    List<Level> alone = all.stream().filter(level -> !crosses(otherEnds.apply(level))).toList();
    return alone.isEmpty() ? all : alone;
  }

  private static boolean crosses(List<Buffers.End> ends) {
    return ends.stream().anyMatch(Buffers.End::crossesSockets);
  }

  /**
   * The value is kept unless it makes the middle sizes worse: they may be slow for another cause.
   */
  private static void fitOne(CalibrationDraft draft, String direction, List<Level> levels) {
    if (levels.isEmpty()) {
      return;
    }
    double lossPs =
        Quantiles.median()
            .compute(levels.stream().flatMap(level -> lossesPs(level).stream()).toList());
    String key = "socket_link.widen_" + direction + "_after";
    String value = Math.round(Math.min(MAX_PS, 2 * lossPs) / Time.US) + "us";
    if (error(levels, draft.trying(key, value))
        <= error(levels, draft.calibration()) + RobustFit.NOISE) {
      draft.keep(
          key, value, "the time at half width that " + direction + " between the sockets show");
    }
  }

  /** How much longer than at the run's level each row took, of those that show it. */
  private static List<Double> lossesPs(Level level) {
    Settings settings = level.run().test().settings;
    double messages = (double) settings.iterations * settings.qps;
    List<Double> lossesPs = new ArrayList<>();
    for (MeasuredPoint point : level.run().points()) {
      double share = point.value() / level.run().directions() / level.gbps();
      if (share > LEAST_SHARE && share < MOST_SHARE) {
        double atLevelPs = messages * point.sizeBytes() * Time.psPerByte(level.gbps() * 1e9);
        lossesPs.add(atLevelPs / share - atLevelPs);
      }
    }
    return lossesPs;
  }

  private static double error(List<Level> levels, Calibration calibration) {
    IntPredicate tried = bytes -> bytes >= LEAST_TRIED_BYTES && bytes <= MAX_TRIED_BYTES;
    List<MeasuredRun> runs = levels.stream().map(level -> level.run().withSizes(tried)).toList();
    return Prediction.meanError(Prediction.of(runs, calibration));
  }
}

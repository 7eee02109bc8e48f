package org.hcasim.lab.calibration.fit;

import java.util.List;
import java.util.function.Predicate;
import org.hcasim.core.param.Names;
import org.hcasim.hca.host.route.GpuPath;
import org.hcasim.lab.calibration.CalibrationJson;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.perftest.Buffers;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.workload.spec.MemoryKind;

/**
 * Fits the latency of the link between sockets, and of each GPU path, to the smallest size of the
 * runs that use it.
 */
final class DistanceFit {
  private static final int MAX_BYTES = 4096;
  private static final double STEP_NS = 400;
  private static final double MAX_NS = 100_000;

  private DistanceFit() {}

  static void fit(CalibrationDraft draft, List<MeasuredRun> runs) {
    fitOne(
        draft,
        "socket_link.latency",
        "crossing between the sockets",
        using(runs, end -> end.memory() == MemoryKind.FAR));
    for (GpuPath path : GpuPath.values()) {
      fitOne(
          draft,
          "gpu_paths." + Names.of(path) + ".latency",
          "a GPU's distance beyond host memory",
          using(runs, end -> end.gpuPath() == path));
    }
  }

  private static List<MeasuredRun> using(List<MeasuredRun> runs, Predicate<Buffers.End> uses) {
    return runs.stream()
        .filter(
            run ->
                run.isLatency()
                    && run.smallest().sizeBytes() <= MAX_BYTES
                    && !run.isInLocalMemory())
        .filter(run -> run.test().setup().buffers().ends().stream().anyMatch(uses))
        .map(run -> run.with(List.of(run.smallest())))
        .toList();
  }

  /** Latency is linear in a distance, so two trials give it. */
  private static void fitOne(
      CalibrationDraft draft, String key, String meaning, List<MeasuredRun> runs) {
    if (runs.isEmpty() || Math.abs(error(runs, draft.calibration())) < RobustFit.NOISE) {
      return;
    }
    double atZero = error(runs, draft.trying(key, "0ns"));
    double slope =
        (error(runs, draft.trying(key, CalibrationJson.nanoseconds(STEP_NS))) - atZero) / STEP_NS;
    if (slope > 0) {
      draft.keep(
          key,
          CalibrationJson.nanoseconds(Math.min(MAX_NS, Math.max(0, -atZero / slope))),
          meaning);
    }
  }

  private static double error(List<MeasuredRun> runs, Calibration calibration) {
    return Prediction.of(runs, calibration).stream()
        .mapToDouble(Prediction::error)
        .average()
        .orElseThrow();
  }
}

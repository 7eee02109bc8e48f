package org.hcasim.lab.calibration.fit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hcasim.core.param.Params;
import org.hcasim.hca.host.JitterSpec;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.lab.calibration.CalibrationJson;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.scenario.Calibration;

/**
 * Fits a whole machine: its ceilings, its times in local memory, its distances to other memory, and
 * its jitter.
 */
record MachineFit(
    Hardware start,
    Map<MachineParameter, Double> timesNs,
    Set<MachineParameter> determined,
    Map<String, CalibrationDraft.Fitted> hostValues,
    Calibration calibration) {

  private record Times(Map<MachineParameter, Double> ns, Set<MachineParameter> determined) {}

  static MachineFit of(List<MeasuredRun> runs) {
    TimesFit unfitted = new TimesFit(runs);
    CalibrationDraft draft = new CalibrationDraft(unfitted.calibration(Map.of()));
    CeilingFit.fit(draft, runs);
    Times times = fitTimes(draft, runs, 0);
    StartupFit.fit(draft, runs);
    Map<MachineParameter, Double> timesNs = times.ns();
    if (!runs.get(0).statesJitter()) {
      Calibration withoutJitter = draft.calibration();
      double raised = JitterFit.fit(draft, runs);
      if (raised > RobustFit.NOISE / 4) {
        timesNs = refitUnderJitter(draft, runs, timesNs, withoutJitter, raised);
      }
    }
    DistanceFit.fit(draft, runs);
    WideningFit.fit(draft, runs);
    return new MachineFit(
        unfitted.hardware, timesNs, times.determined(), draft.fitted(), draft.calibration());
  }

  /** Noise only adds time, so the host without it is quicker than the measured median. */
  private static Map<MachineParameter, Double> refitUnderJitter(
      CalibrationDraft draft,
      List<MeasuredRun> runs,
      Map<MachineParameter, Double> timesNs,
      Calibration withoutJitter,
      double raised) {
    JitterSpec jitter = requireNonNull(draft.calibration().jitter());
    MeasuredRun first = runs.stream().filter(MeasuredRun::isLatency).findFirst().orElseThrow();
    draft.continueFrom(withoutJitter);
    Map<MachineParameter, Double> refitted = new EnumMap<>(timesNs);
    refitted.putAll(fitTimes(draft, runs, first.smallest().value() * raised / (1 + raised)).ns());
    draft.keep(jitter);
    return refitted;
  }

  private static Times fitTimes(CalibrationDraft draft, List<MeasuredRun> runs, double noiseUs) {
    // Latencies in other memory hold distances that are fitted later.
    boolean hasLocalLatency =
        runs.stream().anyMatch(run -> run.isLatency() && run.isInLocalMemory());
    TimesFit times =
        new TimesFit(
            runs.stream()
                .filter(run -> !hasLocalLatency || !run.isLatency() || run.isInLocalMemory())
                .map(
                    run ->
                        (run.isLatency() ? quickerBy(run, noiseUs) : run)
                            .calibrated(draft.calibration()))
                .toList());
    Map<MachineParameter, Double> timesNs = times.fit();
    draft.continueFrom(times.calibration(timesNs));
    return new Times(timesNs, times.determined());
  }

  private static MeasuredRun quickerBy(MeasuredRun run, double us) {
    return run.with(
        run.points().stream()
            .map(
                point ->
                    new MeasuredPoint(
                        point.sizeBytes(), Math.max(point.value() / 2, point.value() - us)))
            .toList());
  }

  Calibration withNotes(List<String> notes) {
    ObjectNode json = Params.keysToJson(calibration);
    notes.forEach(json.putArray("notes")::add);
    return CalibrationJson.bind(json);
  }
}

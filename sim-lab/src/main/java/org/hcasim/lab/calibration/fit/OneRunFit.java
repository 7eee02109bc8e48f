package org.hcasim.lab.calibration.fit;

import java.util.List;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.scenario.Calibration;
import org.hcasim.lab.spread.Machines;

/**
 * The parts of a calibration that one run can give. {@code known} are the machines that fill in the
 * rest.
 */
public final class OneRunFit {
  private OneRunFit() {}

  public static Calibration times(MeasuredRun run, Machines known) {
    TimesFit times = new TimesFit(List.of(run), known);
    return times.calibration(times.fit());
  }

  public static Calibration timesAndStartup(MeasuredRun run, Machines known) {
    CalibrationDraft draft = new CalibrationDraft(times(run, known));
    StartupFit.fit(draft, List.of(run));
    return draft.calibration();
  }
}

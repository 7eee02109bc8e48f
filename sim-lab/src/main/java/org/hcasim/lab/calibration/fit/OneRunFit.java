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
    Calibrator calibrator = new Calibrator(List.of(run), known);
    return calibrator.calibration(calibrator.fit());
  }

  public static Calibration timesAndStartup(MeasuredRun run, Machines known) {
    HostValuesFit fit = new HostValuesFit(times(run, known));
    StartupFit.fit(fit, List.of(run));
    return fit.calibration();
  }
}

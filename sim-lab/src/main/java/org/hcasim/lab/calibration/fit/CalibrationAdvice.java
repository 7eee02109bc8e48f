package org.hcasim.lab.calibration.fit;

import static org.hcasim.core.Format.format;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.hcasim.core.Format;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.spread.Interval;

/** What is doubtful about a fit, and which further measurement would tell it most. */
record CalibrationAdvice(List<String> warnings, String nextCommand, String nextReason) {
  private static final double FAR_OFF = 0.25;

  static CalibrationAdvice of(MachineFit fit, List<Prediction> after) {
    List<String> warnings = new ArrayList<>();
    Prediction worst =
        after.stream()
            .max(Comparator.comparingDouble(each -> Math.abs(each.error())))
            .orElseThrow();
    long farOff = after.stream().filter(each -> Math.abs(each.error()) > FAR_OFF).count();
    if (Prediction.meanError(after) > RobustFit.POOR || 5 * farOff > after.size()) {
      warnings.add(
          format(
              "the fit stays poor: %s is off by %s at %d bytes. Check --adapter, --link, --pcie and --hops, and that all runs are of one machine.",
              worst.run().command().program().name(),
              Format.signedPercent(worst.error()),
              worst.point().sizeBytes()));
    }
    fit.timesNs()
        .forEach(
            (parameter, ns) -> {
              Interval plausible = parameter.plausibleNs();
              if (!plausible.contains(ns)) {
                warnings.add(
                    format(
                        "%s is %.0f ns, outside its plausible range of %.0f to %.0f ns. It probably stands in for something that the setup does not state.",
                        parameter.path(), ns, plausible.low(), plausible.high()));
              }
            });
    StartupFit.warning(fit.hostValues()).ifPresent(warnings::add);
    return withNext(warnings, fit.determined(), after);
  }

  /** In the order of how far machines differ in what each command shows. */
  private static CalibrationAdvice withNext(
      List<String> warnings, Set<MachineParameter> known, List<Prediction> after) {
    if (!known.contains(MachineParameter.POST_COST)) {
      return new CalibrationAdvice(warnings, "ib_write_bw -a", "it shows the CPU's cost of a post");
    } else if (!known.contains(MachineParameter.PATH_DELAY)
        || !known.contains(MachineParameter.BUS_LATENCY)) {
      return new CalibrationAdvice(
          warnings,
          "ib_write_lat -a",
          "its step where inlining ends tells the slot's latency from the path's");
    } else if (after.stream().noneMatch(Prediction::isLargeRate)) {
      return new CalibrationAdvice(
          warnings, "ib_write_bw -s 1M", "it shows whether large messages reach the link's rate");
    } else if (!known.contains(MachineParameter.WAKEUP)) {
      return new CalibrationAdvice(
          warnings, "ib_read_lat -e", "it shows the time to wake a thread");
    }
    return new CalibrationAdvice(
        warnings,
        "ib_read_bw -a",
        "every time is fitted, so give it to hcasim validate as a check");
  }

  String nextSentence() {
    return "The run that would tell most now is " + nextCommand + ": " + nextReason + ".";
  }
}

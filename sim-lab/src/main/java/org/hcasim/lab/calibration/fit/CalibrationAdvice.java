package org.hcasim.lab.calibration.fit;

import static org.hcasim.core.Format.format;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.core.Format;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.Prediction;
import org.hcasim.lab.spread.Interval;

/** What is doubtful about a fit, and which further measurement would tell it most. */
record CalibrationAdvice(List<String> warnings, List<String> hints, NextRun next) {
  /** A perftest command, and why it would tell most. */
  record NextRun(String command, String reason) {}

  private static final double NOTABLE_ERROR = 0.15;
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
    fasterThanItsLink(after).ifPresent(warnings::add);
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
    return new CalibrationAdvice(warnings, hints(fit, after), next(fit.determined(), after));
  }

  /** No fit can mend a setup whose link could not have carried what was measured. */
  private static Optional<String> fasterThanItsLink(List<Prediction> after) {
    return after.stream()
        .filter(each -> !each.run().isLatency() && each.error() < 0)
        .max(Comparator.comparingDouble(each -> each.point().value() / each.run().directions()))
        .filter(each -> each.point().value() > each.run().mostGbps())
        .map(
            each ->
                format(
                    "%s measured %s Gb/s, and the link of this setup carries at most %s Gb/s. The run was on a faster link than the setup says.",
                    each.run().command().program().name(),
                    Format.number(each.point().value()),
                    Format.number(each.run().mostGbps())));
  }

  private static List<String> hints(MachineFit fit, List<Prediction> after) {
    List<String> hints = new ArrayList<>();
    if (fit.timesNs().isEmpty() && fit.hostValues().isEmpty()) {
      hints.add("Nothing moved. Add a latency run, or a bandwidth run of small messages.");
    }
    if (fit.hostValues().containsKey("pcie.root_rate")) {
      hints.add(
          "Large messages level off below the link and the slot, which was put down to the host. Check --link and --pcie before you rely on that.");
    }
    if (after.stream()
        .anyMatch(
            each ->
                each.point().sizeBytes() >= MeasuredPoint.LARGE_BYTES
                    && Math.abs(each.error()) > NOTABLE_ERROR)) {
      hints.add(
          "Large messages are still far off. They follow the link and the slot, which are not fitted: check --link and --pcie.");
    }
    return hints;
  }

  /** In the order of how far machines differ in what each command shows. */
  private static NextRun next(Set<MachineParameter> known, List<Prediction> after) {
    if (!known.contains(MachineParameter.POST_COST)) {
      return new NextRun("ib_write_bw -a", "it shows the CPU's cost of a post");
    } else if (!known.contains(MachineParameter.PATH_DELAY)
        || !known.contains(MachineParameter.BUS_LATENCY)) {
      return new NextRun(
          "ib_write_lat -a",
          "its step where inlining ends tells the slot's latency from the path's");
    } else if (after.stream().noneMatch(Prediction::isLargeRate)) {
      return new NextRun(
          "ib_write_bw -s 1M", "it shows whether large messages reach the link's rate");
    } else if (!known.contains(MachineParameter.WAKEUP)) {
      return new NextRun("ib_read_lat -e", "it shows the time to wake a thread");
    }
    return new NextRun(
        "ib_read_bw -a", "every time is fitted, so give it to hcasim validate as a check");
  }

  /** The hints, and then the next run. */
  List<String> sentences() {
    String last =
        "The run that would tell most now is " + next.command() + ": " + next.reason() + ".";
    return Stream.concat(hints.stream(), Stream.of(last)).toList();
  }
}

package org.hcasim.lab.calibration.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs are made on a machine with known values, which the fit must find from the profile's. */
class TimesFitTest {
  private static final Setup PROFILE = new Setup("connectx-6", null, null, 0, null, List.of());
  private static final List<String> MACHINE =
      List.of(
          "cpu.post_cost=320ns",
          "adapter.path_delay=1100ns",
          "pcie.latency=700ns",
          "cpu.wakeup=9us");

  @Test
  void findsAllFourFromRunsThatShowThem() {
    Map<MachineParameter, Double> fitted =
        fit(
            run("ib_write_bw -a", 2, 512),
            run("ib_send_lat -a", 2, 64, 256, 1024),
            run("ib_read_lat -e", 2));
    assertThat(fitted.get(MachineParameter.POST_COST)).isCloseTo(320, withinPercentage(2));
    assertThat(fitted.get(MachineParameter.PATH_DELAY)).isCloseTo(1100, withinPercentage(4));
    assertThat(fitted.get(MachineParameter.BUS_LATENCY)).isCloseTo(700, withinPercentage(4));
    assertThat(fitted.get(MachineParameter.WAKEUP)).isCloseTo(9000, withinPercentage(4));
  }

  @Test
  void movesOnlyWhatTheRunsDetermine() {
    assertThat(determinedBy(run("ib_write_lat", 2))).containsOnly(MachineParameter.PATH_DELAY);
    assertThat(determinedBy(run("ib_send_lat -I 0 -a", 2, 64, 256)))
        .containsOnly(MachineParameter.PATH_DELAY);
    assertThat(fit(run("ib_write_bw -a", 2))).containsOnlyKeys(MachineParameter.POST_COST);
    assertThat(fit(run("ib_atomic_bw", 8))).containsOnlyKeys(MachineParameter.BUS_LATENCY);
    assertThat(fit(measured("ib_write_bw", new MeasuredPoint(65536, 150)))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cpu.post_cost=90ns",
        "cpu.post-cost=90ns",
        "cpu={\"post_cost\": \"90ns\"}",
        "hosts.client.cpu.postCost=90ns"
      })
  void aTimeThatTheUserStatesIsNotFittedHoweverItIsWritten(String assignment) {
    assertThat(fit(run("ib_write_bw -a", 2).on(Setup.UNSTATED.setting(assignment))))
        .doesNotContainKey(MachineParameter.POST_COST);
  }

  @Test
  void theHostsOwnKeyForThePathDelayStatesItToo() {
    assertThat(determinedBy(run("ib_write_lat", 2).on(Setup.UNSTATED.setting("path_delay=1us"))))
        .containsOnly(MachineParameter.PATH_DELAY, MachineParameter.BUS_LATENCY);
  }

  @Test
  void aMachineQuickerThanAnyPathDelayGetsAQuickerBus() {
    MeasuredRun quick = measured("ib_write_lat", new MeasuredPoint(2, 0.65));
    TimesFit times = new TimesFit(List.of(quick));
    Map<MachineParameter, Double> fitted = times.fit();
    assertThat(fitted)
        .containsEntry(MachineParameter.PATH_DELAY, 0.0)
        .containsKey(MachineParameter.BUS_LATENCY);
    assertThat(quick.calibrated(times.calibration(fitted)).predict().get(0).value())
        .isCloseTo(0.65, withinPercentage(2));
  }

  @Test
  void aSlowMachinesOneLatencyAlsoSlowsItsSlot() {
    // Measured on such a machine: 2.52 us, and a step of 0.73 us where inlining ends.
    Map<MachineParameter, Double> fitted =
        fit(measured("ib_write_lat", new MeasuredPoint(2, 2.52)));
    assertThat(fitted.get(MachineParameter.BUS_LATENCY)).isBetween(600.0, 900.0);
  }

  @Test
  void searchesBeyondAFlatStart() {
    // At the first guess of 133 ns a post, the adapter limits the rate and the CPU has no effect.
    CalibrationReport report =
        new CalibrationReport(
            List.of(
                measured("ib_write_bw -s 8 -t 256 -l 128 -Q 128 -D 60", new MeasuredPoint(8, 0.48))
                    .on(
                        new Setup(
                            "connectx-5",
                            Setup.Link.parse("roce:100"),
                            null,
                            1,
                            null,
                            List.of()))));
    assertThat(report.json().at("/mean_error_after").asDouble()).isLessThan(0.02);
    assertThat(report.warnings()).isEmpty();
    assertThat(report.json().at("/next_command").asText()).isEqualTo("ib_write_lat -a");
  }

  @Test
  void warnsOfAPoorFitAndOfAnImplausibleValue() {
    CalibrationReport report =
        new CalibrationReport(
            List.of(
                measured(
                    "ib_write_lat -a",
                    new MeasuredPoint(2, 9),
                    new MeasuredPoint(4, 18),
                    new MeasuredPoint(8, 9))));
    assertThat(String.join("\n", report.warnings()))
        .contains("the fit stays poor", "adapter.path_delay is", "outside its plausible range");
    assertThat(report.fileText()).contains("the fit stays poor");
    assertThat(report.text()).contains("ib_write_bw -a");
  }

  @Test
  void aStrayPointDoesNotDragTheFit() {
    // Three points at 200 ns a message, and one at 400.
    MeasuredRun run =
        measured(
            "ib_write_bw -a",
            new MeasuredPoint(2, 0.04),
            new MeasuredPoint(4, 0.16),
            new MeasuredPoint(8, 0.32),
            new MeasuredPoint(16, 0.64));
    assertThat(fit(run).get(MachineParameter.POST_COST)).isCloseTo(200, withinPercentage(5));
  }

  @Test
  void refusesRunsOfTwoAdapters() {
    MeasuredRun run = measured("ib_write_lat", new MeasuredPoint(2, 1));
    assertThatThrownBy(() -> fit(run, run.on(new Setup("thor", null, null, null, null, List.of()))))
        .hasMessageContaining("connectx-6 and thor");
  }

  private static Set<MachineParameter> determinedBy(MeasuredRun run) {
    TimesFit times = new TimesFit(List.of(run));
    times.fit();
    return times.determined();
  }

  private static Map<MachineParameter, Double> fit(MeasuredRun... runs) {
    return new TimesFit(List.of(runs)).fit();
  }

  private static MeasuredRun run(String line, int... sizes) {
    return madeOn(
        MACHINE,
        measured(
            line,
            Arrays.stream(sizes)
                .mapToObj(size -> new MeasuredPoint(size, 1))
                .toArray(MeasuredPoint[]::new)));
  }

  private static MeasuredRun madeOn(List<String> machine, MeasuredRun run) {
    return run.with(
        run.on(new Setup(null, null, null, null, null, machine)).predict().stream()
            .map(p -> new MeasuredPoint(p.point().sizeBytes(), p.value()))
            .toList());
  }

  private static MeasuredRun measured(String line, MeasuredPoint... points) {
    return new MeasuredRun(line, "test", PROFILE, Command.parse(line), List.of(points));
  }
}

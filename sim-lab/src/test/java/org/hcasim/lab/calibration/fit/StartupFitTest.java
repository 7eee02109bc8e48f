package org.hcasim.lab.calibration.fit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.input.Measurements;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.junit.jupiter.api.Test;

/** On the published virtual machine, whose large messages start three times as slowly as most. */
class StartupFitTest {
  private final MeasuredRun sweep =
      Measurements.published().stream()
          .filter(run -> run.id().equals("cx5-ib100-send-lat-hc44-1"))
          .findFirst()
          .orElseThrow();

  @Test
  void smallerSizesPredictTheLatencyOf2MiB() {
    MachineFit fit = MachineFit.of(List.of(sizes(2, 32 << 10, 128 << 10, 512 << 10, 1 << 20)));
    MachineFit small = MachineFit.of(List.of(sizes(2)));

    assertThat(errorAt2MiB(fit)).isBetween(-0.015, 0.015);
    assertThat(small.hostValues()).isEmpty();
    assertThat(errorAt2MiB(small)).isLessThan(-0.025);
  }

  @Test
  void oneLargeSizeFitsOnlyTheTimeLost() {
    assertThat(MachineFit.of(List.of(sizes(2, 1 << 20))).hostValues())
        .containsOnlyKeys("adapter.startup_round_trips");
  }

  @Test
  void aValueThatTheUserSetsIsNotFitted() {
    Setup stated = Setup.UNSTATED.setting("adapter.startup_bytes=64KiB");

    assertThat(MachineFit.of(List.of(sizes(2, 1 << 20).on(stated))).hostValues()).isEmpty();
  }

  @Test
  void aSlowStartThatStandsInForASlowerLinkGetsAWarning() {
    Setup linkUnstated = new Setup("connectx-5", null, null, null, null, List.of());
    MeasuredRun atHalfRate =
        new MeasuredRun(
            "a",
            "a",
            linkUnstated,
            Command.parse("ib_write_lat"),
            List.of(new MeasuredPoint(2, 1.5), new MeasuredPoint(1 << 20, 190)));

    assertThat(new CalibrationReport(List.of(atHalfRate)).warnings())
        .anyMatch(warning -> warning.contains("startup_round_trips is 100.0, outside"));
    assertThat(new CalibrationReport(List.of(sizes(2, 1 << 20))).warnings()).isEmpty();
  }

  @Test
  void largeMessagesDoNotBendTheTimesOfSmallOnes() {
    assertThat(MachineFit.of(List.of(sizes(2, 64 << 10))).timesNs())
        .isEqualTo(MachineFit.of(List.of(sizes(2))).timesNs());
  }

  private double errorAt2MiB(MachineFit fit) {
    return sizes(2 << 20).calibrated(fit.calibration()).predict().get(0).error();
  }

  private MeasuredRun sizes(Integer... bytes) {
    Set<Integer> kept = Set.of(bytes);
    return sweep.with(sweep.points().stream().filter(p -> kept.contains(p.sizeBytes())).toList());
  }
}

package org.hcasim.lab.calibration.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.hcasim.lab.Checkout;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.input.Measurements;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.spread.Machines;
import org.hcasim.lab.spread.Machines.Machine;
import org.hcasim.lab.spread.Trait;
import org.junit.jupiter.api.Test;

class FitProfilesTest {
  private final Machines published = Machines.published();

  @Test
  void everyShippedNumberIsTheOneThatTheMachinesGive() throws IOException {
    for (ShippedNumber number : FitProfiles.numbers(published)) {
      String text = Files.readString(Checkout.path(number.file()));

      assertThat(number.writtenInto(text)).as("%s; run bench/refit", number).isEqualTo(text);
    }
  }

  @Test
  void aRefitReplacesTheNumberAndNothingElse() {
    String text = "{\"startup_bytes\": \"182KiB\", \"scatter_latency\": 56}";

    assertThat(ShippedNumber.ofKey("a", "startup_bytes", "9KiB").writtenInto(text))
        .isEqualTo(text.replace("182", "9"));
    assertThat(ShippedNumber.ofKey("a", "scatter_latency", "7").writtenInto(text))
        .isEqualTo(text.replace("56", "7"));
  }

  @Test
  void fittingASourceAgainGivesItsLineOfTheTable() {
    List<Machine> again = TraitFit.of(runsOf("hb120")).all();
    assertThat(again).hasSize(1);
    assertThat(published.all()).containsAll(again);
  }

  @Test
  void aSourceThatIsLeftOutCannotMoveItsOwnPrediction() {
    // The only machine at EDR loses 2.8% of its link, and the others about 1%.
    MeasuredRun run = runsOf("hc44").stream().filter(each -> !each.isLatency()).findFirst().get();
    MeasuredRun largest = run.with(List.of(run.points().get(run.points().size() - 1)));
    assertThat(largest.predict().get(0).error()).isBetween(-0.003, 0.003);
    assertThat(LeftOut.of(List.of(largest), published).trials.get(0).model().error())
        .isBetween(0.015, 0.022);
    assertThat(published.without("hc44").shows(Trait.EDR_LINK_OVERHEAD)).isFalse();
  }

  @Test
  void theSpreadsheetIsPlainArithmetic() {
    Setup setup = new Setup("connectx-6", Setup.Link.parse("roce:100"), null, 0, null, List.of());
    MeasuredRun known =
        new MeasuredRun(
            "a", "a", setup, Command.parse("ib_write_lat"), List.of(new MeasuredPoint(2, 1)));
    MeasuredRun reads = new MeasuredRun("b", "a", setup, Command.parse("ib_read_lat"), List.of());
    assertThat(Spreadsheet.gbps(known, 65536))
        .isCloseTo(100.0 * 4096 / (4096 + 82), withinPercentage(0.01));
    assertThat(Spreadsheet.fromLatency(reads, 65536, known))
        .isCloseTo(2 + 16 * 4178 * 8 / 1e5, withinPercentage(0.3));
  }

  private static List<MeasuredRun> runsOf(String source) {
    return Measurements.published().stream()
        .filter(run -> LeftOut.sourceOf(run).equals(source))
        .toList();
  }
}

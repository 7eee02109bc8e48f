package org.hcasim.lab.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.fit.CalibrationReport;
import org.hcasim.lab.calibration.input.Measurements;
import org.hcasim.lab.calibration.validation.Validator;
import org.hcasim.lab.paste.InputText;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.report.advise.AdviceReport;
import org.hcasim.lab.report.compare.ComparisonReport;
import org.hcasim.lab.report.page.Report;
import org.hcasim.lab.report.sweep.SweepReport;
import org.hcasim.lab.report.tune.TuningReport;
import org.hcasim.lab.study.Axis;
import org.hcasim.lab.study.Grid;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.Variants;
import org.hcasim.lab.study.Workers;
import org.hcasim.lab.study.advise.Advisor;
import org.hcasim.lab.study.compare.Comparison;
import org.hcasim.lab.study.sweep.Sweep;
import org.hcasim.lab.study.sweep.SweepResults;
import org.hcasim.lab.study.tune.Goal;
import org.hcasim.lab.study.tune.Requirement;
import org.hcasim.lab.study.tune.Tuning;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

/** The pages of studies and calibrations in a browser. */
class StudyPagesTest extends InBrowser {
  /** Small messages on a machine whose CPU takes 500 ns for each. */
  private static final InputText MEASURED =
      new InputText(
          "runs.txt",
          """
        ib_write_bw -a -n 1000 --report_gbits
         #bytes     #iterations    BW peak[Gb/sec]    BW average[Gb/sec]   MsgRate[Mpps]
         2          1000           0.032              0.032                2.0
         64         1000           1.024              1.024                2.0
         512        1000           8.192              8.192                2.0
        """);

  private static final Setup CONNECTX_5 =
      new Setup("connectx-5", null, null, null, null, List.of());

  private static Grid grid(String... axes) {
    return new Grid(Stream.of(axes).map(Axis::parse).toList());
  }

  private String sweepPage(Grid grid) {
    Sweep sweep = new Sweep(new Variants(SOURCE, grid), temp, new Workers(2));
    sweep.run(sweep.missing(), done -> {});
    return new SweepReport(new SweepResults(sweep, null)).html();
  }

  private static String advicePage(String... assignments) {
    return new AdviceReport(
            new Advisor(SOURCE.withAll(List.of(assignments)), 8, new Workers(2), done -> {})
                .advise(null, false))
        .html();
  }

  @Test
  void advice() throws IOException {
    open(advicePage(WORKLOAD + ".depth=1"), "", 1);

    assertThat(texts("#answer").get(0)).contains(".depth");
  }

  @Test
  void adviceOnARunThatFails() throws IOException {
    open(advicePage(WORKLOAD + ".signal_every=0"), "", 0);

    assertThat(texts("#answer").get(0)).contains("fail", "signal_every");
  }

  @Test
  void aSweepOfSevenAdaptersAndThreeOperations() throws IOException {
    String page =
        sweepPage(
            grid(
                "hosts.*.adapter=connectx-4,connectx-5,connectx-6,connectx-7,bcm57414,thor,thor2",
                WORKLOAD + ".op=write,read,send"));

    open(page, "is best with adapter=", 2);
    assertThat(ticks(0)).contains("connectx-4", "connectx-7", "thor2");
  }

  @Test
  void aSweepOfFourKeysShowsItsWinner() throws IOException {
    open(
        sweepPage(
            grid(
                WORKLOAD + ".depth=1..16*4",
                WORKLOAD + ".size=64..1K*4",
                WORKLOAD + ".qps=1..3",
                "fabric.link_delay=5us,10ns,1us")),
        "knee",
        2);

    String winner =
        texts("#answer")
            .get(0)
            .replaceFirst("(?s).*is best with (.*?): .*", "$1")
            .replaceFirst("depth=\\w+, ", "");
    assertThat(texts(".legend button")).contains(winner);
  }

  @Test
  void aSweepFromZeroHasALogarithmicAxisAndEveryPoint() throws IOException {
    open(
        sweepPage(grid("fabric.loss=0,0.001%,0.01%,0.1%,1%", WORKLOAD + ".qp.timeout=4")),
        "knee",
        2);

    assertThat(ticks(0)).containsSequence("0", "0.001", "0.01", "0.1", "1");
    assertThat(all(".plot").get(0).findElements(By.cssSelector("path[transform^=matrix]")))
        .hasSize(5);
  }

  @Test
  void aSweepWithSeeds() throws IOException {
    String page = sweepPage(grid(WORKLOAD + ".depth=1..64*4", "seed=1,2"));

    assertThat(open(page, "The knee is at depth=", 2)).contains("window");
  }

  @Test
  void aSweepOfTwoKeysWithARefusedPoint() throws IOException {
    String page = sweepPage(grid(WORKLOAD + ".depth=1,8,100000", "description=a," + NAME));

    assertThat(open(page, "knee", 2)).contains("description=" + NAME);
    assertThat(all(".heat")).hasSize(6).anyMatch(cell -> cell.getText().contains("refused"));
  }

  @Test
  void aTuning() throws IOException {
    Goal goal =
        new Goal(
            grid(WORKLOAD + ".depth=1..32"),
            new Metric(WORKLOAD + ".depth"),
            true,
            List.of(Requirement.parse(WORKLOAD + ".gbps>=95%")));
    Variants variants = new Variants(SOURCE, goal.grid());
    Tuning tuning = Tuning.run(variants, goal, 30, new Workers(2), done -> {});

    assertThat(open(new TuningReport(tuning, variants.probe()).html(), "Use depth=", 2))
        .contains("qualifies", "fails");
  }

  @Test
  void aComparison() throws IOException {
    Comparison comparison = new Comparison(run(), run(WORKLOAD + ".depth=1"));

    open(new ComparisonReport(comparison, NAME, NAME, List.of()).html(), "throughput falls", 2);
  }

  @Test
  void aComparisonWithAFailedRun() throws IOException {
    Comparison comparison =
        new Comparison(run(), run(WORKLOAD + ".signal_every=0", "hosts.*.adapter=thor"));

    open(
        new ComparisonReport(comparison, "before", "after", List.of()).html(),
        "that of B is failed",
        0);
    assertThat(texts("#answer.BAD").get(0)).contains("In B: ", "signal").doesNotContain("%");
  }

  @Test
  void aCalibration() throws IOException {
    List<MeasuredRun> runs = Measurements.in(List.of(MEASURED), CONNECTX_5, notice -> {});

    open(new CalibrationReport(runs).html("Use it."), "Mean error on the 3 points", 2);

    assertThat(texts(".legend button")).contains("measured", "before", "after");
  }

  @Test
  void aValidationTellsTheErrorAsGivenFromThatOfItsOwnFit() throws IOException {
    Report report = Validator.ofPerftest(List.of(MEASURED), CONNECTX_5, notice -> {});

    open(report.html(), "uncalibrated", 4);

    assertThat(texts("dt"))
        .containsExactly(
            "Message rate below 64 KiB, uncalibrated",
            "Message rate below 64 KiB, calibrated on a run's smallest size");
    // The profile's CPU is over twice as fast, and one point is enough to learn that.
    assertThat(texts("dd"))
        .map(tile -> Double.valueOf(tile.replaceFirst("%.*", "")))
        .satisfiesExactly(
            given -> assertThat(given).isGreaterThan(50),
            fitted -> assertThat(fitted).isLessThan(10));
  }
}

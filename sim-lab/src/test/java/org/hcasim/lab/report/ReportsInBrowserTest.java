package org.hcasim.lab.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.fit.CalibrationReport;
import org.hcasim.lab.calibration.input.Measurements;
import org.hcasim.lab.calibration.validation.Validator;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.nccl.Nodes;
import org.hcasim.lab.paste.InputText;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.report.advise.AdviceReport;
import org.hcasim.lab.report.compare.ComparisonReport;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Report;
import org.hcasim.lab.report.page.Scale;
import org.hcasim.lab.report.page.XyChart;
import org.hcasim.lab.report.run.RunPage;
import org.hcasim.lab.report.sweep.SweepReport;
import org.hcasim.lab.report.tune.TuningReport;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.RunOptions;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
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
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/**
 * Opens each kind of page in one browser. Most come from a scenario whose names look like markup.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReportsInBrowserTest {
  private static final String NAME = "</script><img><!--";
  private static final String WORKLOAD = "workloads." + NAME;
  private static final ScenarioSource SOURCE =
      ScenarioSource.parse(
          """
          {"name": "NAME", "description": "=1+1 {{title}} NAME",
           "hosts": {"NAME": {"count": 3, "adapter": "connectx-5"}, "b": {"adapter": "connectx-5"}},
           "workloads": {"NAME": {"from": "NAME", "to": "b", "messages_per_qp": 200}}}
          """
              .replace("NAME", NAME));

  /** Rests the pointer on every point and bar, and returns the text of the tooltips. */
  private static final String HOVER =
      """
      let seen = '';
      for (const element of document.querySelectorAll('.plot')) {
        const chart = echarts.getInstanceByDom(element);
        chart.getOption().series.forEach((series, seriesIndex) => distinct([0, series.data.length - 1]).filter(i => i in series.data).forEach(dataIndex => {
          chart.dispatchAction({type: 'showTip', seriesIndex, dataIndex});
          seen += element.querySelector('img') ? 'AN IMAGE' : element.lastChild.textContent;
        }));
      }
      return seen;
      """;

  @TempDir Path temp;
  private Browser browser;
  private String test;

  @BeforeEach
  void startBrowser(TestInfo info) {
    test = info.getTestMethod().orElseThrow().getName();
    Browser.assumeInstalled();
    browser = browser == null ? new Browser() : browser;
  }

  @AfterAll
  void quitBrowser() {
    if (browser != null) {
      browser.driver.quit();
    }
  }

  private void load(String html) throws IOException {
    browser.look(Browser.DESKTOP_PX, false);
    browser.open(Files.writeString(temp.resolve("report.html"), html));
  }

  /** Holds a page to what every report promises, and returns the text of its tooltips. */
  private String open(String html, String answer, int charts) throws IOException {
    load(html);
    for (int widthPx : List.of(Browser.PHONE_PX, Browser.DESKTOP_PX)) {
      for (boolean dark : List.of(true, false)) {
        String look = test + "-" + widthPx + (dark ? "-dark" : "-light");
        browser.look(widthPx, dark);
        browser.photograph(look);
        assertThat(browser.faults()).as(look).isEmpty();
      }
    }
    String tooltips = (String) browser.driver.executeScript(HOVER);

    assertThat(browser.driver.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    assertThat(texts(".lead").get(0)).contains(answer);
    assertThat(all("img")).isEmpty();
    assertThat(tooltips).doesNotContain("AN IMAGE", "NaN", "undefined");
    assertThat(texts("body").get(0)).doesNotContain("NaN", "undefined", "null");
    assertThat(all(".plot svg, .bars"))
        .hasSameSizeAs(all(".chart"))
        .hasSizeGreaterThanOrEqualTo(charts);
    return tooltips;
  }

  private List<WebElement> all(String selector) {
    return browser.driver.findElements(By.cssSelector(selector));
  }

  private List<String> texts(String selector) {
    return strings(
        "[...document.querySelectorAll(arguments[0])].map(each => each.innerText)", selector);
  }

  private List<String> strings(String expression, Object... arguments) {
    return ((List<?>) browser.driver.executeScript("return " + expression, arguments))
        .stream().map(String::valueOf).toList();
  }

  private List<String> ticks(int plot) {
    return strings(
        "[...PLOTS[arguments[0]].canvas.querySelectorAll('text')].map(each => each.textContent)",
        plot);
  }

  /** The length of the time axis of each chart over time. */
  private List<Double> windows() {
    return strings(
            "PLOTS.filter(plot => plot.chart.zoom).map(plot => plot.view.getOption().xAxis[0]).map(axis => axis.max - axis.min)")
        .stream()
        .map(Double::valueOf)
        .toList();
  }

  private static String pageOfExample(String name, String... assignments) {
    Scenario scenario =
        ScenarioSource.read(
                Path.of(System.getProperty("hcasim.checkout"), "scenarios", name + ".json"))
            .withAll(List.of(assignments))
            .check();
    AtomicReference<Cluster> built = new AtomicReference<>();
    Result result =
        Runner.run(
            scenario, RunOptions.QUIET.startingWith((cluster, workloads) -> built.set(cluster)));
    return RunPage.html(
        result, Judgement.of(result, scenario.expectations()), built.get().fabric().load());
  }

  private static Result run(String... assignments) {
    return Runner.run(SOURCE.withAll(List.of(assignments)).check());
  }

  private static String pageOf(Result result) {
    return RunPage.html(result, Judgement.of(result, List.of()));
  }

  private static Grid grid(String... axes) {
    return new Grid(Stream.of(axes).map(Axis::parse).toList());
  }

  private String sweepPage(Grid grid) {
    Sweep sweep = new Sweep(new Variants(SOURCE, grid), temp, new Workers(2));
    sweep.run(sweep.missing(), done -> {});
    return new SweepReport(new SweepResults(sweep, null)).html();
  }

  @Test
  void aRun() throws IOException {
    open(pageOf(run()), NAME + " runs at", 6);

    assertThat(texts("h1")).containsExactly(NAME);
    assertThat(all("html.dark")).isEmpty();
    assertThat(texts(".bars .label")).anyMatch(label -> label.contains(NAME + "[0] -> "));
    assertThat(texts(".label:has(+ .track .bottleneck)")).containsExactly("congestion");
  }

  @Test
  void nothingIsSaidToBeOrangeWhereNothingIs() throws IOException {
    load(pageOf(run(WORKLOAD + ".depth=1")));

    assertThat(texts(".lead").get(0)).endsWith("window.");
    assertThat(texts(".label:has(+ .track .bottleneck)")).isSubsetOf("window");
    assertThat(texts("body").get(0).contains("bottleneck is in orange"))
        .isEqualTo(!all(".bar.bottleneck").isEmpty());
  }

  @Test
  void aForcedDarkThemeGetsTheDarkPalette() throws IOException {
    browser.driver.executeCdpCommand("Emulation.setAutoDarkModeOverride", Map.of("enabled", true));
    try {
      load(pageOf(run("workloads.*.messages_per_qp=20")));
      browser.photograph(test);

      assertThat(all("html.dark")).hasSize(1);
      assertThat(browser.faults()).isEmpty();
    } finally {
      browser.driver.executeCdpCommand("Emulation.setAutoDarkModeOverride", Map.of());
    }
  }

  @Test
  void eachCheckCanFail() throws IOException {
    String html = pageOf(run("workloads.*.messages_per_qp=20"));
    Map<String, String> defects =
        Map.of(
            "clipped: ", "<style>h3 { width: 30px; white-space: nowrap; overflow: hidden }</style>",
            "overlap: ", "<style>.plot text { letter-spacing: 30px }</style>",
            "faint: ", "<style>.plot text { fill: #000 }</style>",
            "broken number: ", "<style>dd { width: 20px }</style>",
            "console: ", "<script>noSuchFunction()</script>",
            "request: ", "<link rel=stylesheet href=missing.css>");
    load(html.replace("</main>", String.join("", defects.values()) + "</main>"));
    browser.look(Browser.PHONE_PX, true);

    assertThat(String.join("\n", browser.faults())).contains(defects.keySet());
  }

  @Test
  void eightWorkloadsThatCanBeHiddenAndZoomed() throws IOException {
    List<String> more =
        IntStream.range(1, 8)
            .mapToObj(
                i ->
                    "workloads.tenant-%s={'from': 'b', 'to': '%s[%s]', 'messages_per_qp': 200, 'size': %s}"
                        .formatted(i, NAME, i % 3, 256 << i))
            .toList();
    open(pageOf(run(more.toArray(String[]::new))), "8 workloads completed", 32);
    assertThat(texts("h2")).filteredOn(heading -> heading.startsWith("Workload ")).hasSize(8);
    assertThat(texts("h3")).filteredOn("Throughput over time"::equals).hasSize(8);

    String lines =
        "PLOTS[0].view.getOption().series.flatMap(series => series.data.slice(0, 1)).map(item => item.owner)";
    assertThat(strings(lines)).contains("tenant-1", "tenant-2");
    all(".legend button").get(1).click();
    assertThat(strings(lines)).contains("tenant-2").doesNotContain("tenant-1");
    new Actions(browser.driver).doubleClick(all(".legend button").get(3)).perform();
    assertThat(strings(lines)).containsOnly("tenant-3");

    List<Double> whole = windows();
    new Actions(browser.driver)
        .moveToElement(all(".zoomable").get(0))
        .clickAndHold()
        .moveByOffset(100, 0)
        .release()
        .perform();
    assertThat(windows().get(0)).isLessThan(whole.get(0) / 5);
    assertThat(windows().get(8)).isLessThan(whole.get(8) / 2);
    browser.look(Browser.PHONE_PX, false);
    assertThat(browser.faults()).isEmpty();
    browser.look(Browser.DESKTOP_PX, false);
    all(".zoom button:last-child").get(0).click();
    assertThat(windows()).isEqualTo(whole);
  }

  @Test
  void aLongPageDrawsItsLastChartWhenItComesIntoView() throws IOException {
    Page page = new Page("Test", "Many charts", "");
    for (int i = 0; i < 48; i++) {
      page.chart(
          Page.Width.FULL,
          "",
          "",
          new XyChart(Scale.linear("x", ""), Scale.linear("y", ""))
              .dots("", List.of(new XyChart.Point(1, 1))));
    }
    load(page.html());
    assertThat(ticks(47)).isEmpty();

    browser.driver.executeScript("scrollTo(0, document.body.scrollHeight)");
    browser.look(Browser.DESKTOP_PX, false);
    assertThat(ticks(47)).isNotEmpty();
  }

  @Test
  void aVictimOfCongestionElsewhere() throws IOException {
    open(
        pageOfExample(
            "victim-pfc", "workloads.*.duration=2ms", "workloads.*.warmup=500us", "expect=null"),
        "2 workloads",
        8);

    assertThat(all(".drawing svg")).hasSize(1);
    assertThat(texts(".panel:has(.zoom) h3"))
        .contains("Queue of leaf1 -> node[6]")
        .filteredOn("Throughput over time"::equals)
        .hasSize(2);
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
  void aRunThatWasHeldUp() throws IOException {
    open(pageOfExample("rnr-stall"), "was held up: its slowest message took 655", 3);

    assertThat(all("#answer.BAD")).hasSize(1);
  }

  @Test
  void aDeadlockThatWasExpected() throws IOException {
    open(pageOfExample("ring-deadlock"), "The run stalled", 1);

    assertThat(texts("#answer.BAD").get(0)).contains("deadlock");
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
  void aComparisonWithAFailedRun() throws IOException {
    Comparison comparison =
        new Comparison(run(), run(WORKLOAD + ".signal_every=0", "hosts.*.adapter=thor"));

    open(
        new ComparisonReport(comparison, "before", "after", List.of()).html(),
        "that of B is failed",
        0);
    assertThat(texts("#answer.BAD").get(0)).contains("In B: ", "signal").doesNotContain("%");
  }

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

  @Test
  void aCalibration() throws IOException {
    List<MeasuredRun> runs = Measurements.in(List.of(MEASURED), CONNECTX_5, notice -> {});

    open(new CalibrationReport(runs).html("Use it."), "Mean error on the 3 points", 2);

    assertThat(texts(".legend button")).contains("measured", "before", "after");
  }

  @Test
  void aValidationTellsTheErrorAsGivenFromThatOfItsOwnFit() throws IOException {
    Report report = Validator.validate(List.of(MEASURED), CONNECTX_5, Nodes.UNSTATED, notice -> {});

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

  @Test
  void aCollective() throws IOException {
    String page =
        pageOfExample(
            "nccl-allreduce",
            "expect={}",
            "workloads.job.size=1MiB",
            "workloads.job.messages_per_qp=3");

    open(page, "for each collective, at a bus bandwidth of", 7);
    assertThat(texts("h3"))
        .contains("Collective", "Time of the collective on each host", "Time of each iteration");
    assertThat(texts("td"))
        .contains("Algorithm bandwidth (algbw)", "Bus bandwidth (busbw)")
        .anyMatch(cell -> cell.matches("node\\[\\d]: .* us \\(\\+.*%\\)"));
  }

  @Test
  void aRunThatFailed() throws IOException {
    open(pageOf(run(WORKLOAD + ".signal_every=0")), "The run failed", 1);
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
}

package org.hcasim.lab.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Scale;
import org.hcasim.lab.report.page.XyChart;
import org.hcasim.lab.report.run.RunPage;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.RunOptions;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.workload.Runs;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.interactions.Actions;

/** A run's page in a browser. */
class RunPageTest extends InBrowser {
  /** The length of the time axis of each chart over time. */
  private List<Double> windows() {
    return strings(
            "PLOTS.filter(plot => plot.chart.zoom).map(plot => plot.view.getOption().xAxis[0]).map(axis => axis.max - axis.min)")
        .stream()
        .map(Double::valueOf)
        .toList();
  }

  private static String pageOfExample(String name, String... assignments) {
    Scenario scenario = Runs.example(name).withAll(List.of(assignments)).check();
    AtomicReference<Cluster> built = new AtomicReference<>();
    Result result =
        Runner.run(
            scenario, RunOptions.QUIET.startingWith((cluster, workloads) -> built.set(cluster)));
    return RunPage.html(
        result, Judgement.of(result, scenario.expectations()), built.get().fabric().load());
  }

  private static String pageOf(Result result) {
    return RunPage.html(result, Judgement.of(result, List.of()));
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
    browser.doubleClick(all(".legend button").get(3));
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
}

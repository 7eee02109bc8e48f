package org.hcasim.lab.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.Runs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.logging.LogType;

/**
 * One browser for all the pages of a test class. Most come from a scenario whose names look like
 * markup.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class InBrowser {
  static final String NAME = "</script><img><!--";
  static final String WORKLOAD = "workloads." + NAME;
  static final ScenarioSource SOURCE =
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
  Browser browser;
  String test;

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

  void load(String html) throws IOException {
    browser.look(Browser.DESKTOP_PX, false);
    browser.open(Files.writeString(temp.resolve("report.html"), html));
  }

  /** Holds a page to what every report promises, and returns the text of its tooltips. */
  String open(String html, String answer, int charts) throws IOException {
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

  List<WebElement> all(String selector) {
    return browser.driver.findElements(By.cssSelector(selector));
  }

  List<String> texts(String selector) {
    return strings(
        "[...document.querySelectorAll(arguments[0])].map(each => each.innerText)", selector);
  }

  List<String> strings(String expression, Object... arguments) {
    return ((List<?>) browser.driver.executeScript("return " + expression, arguments))
        .stream().map(String::valueOf).toList();
  }

  List<String> ticks(int plot) {
    return strings(
        "[...PLOTS[arguments[0]].canvas.querySelectorAll('text')].map(each => each.textContent)",
        plot);
  }

  static Result run(String... assignments) {
    return Runs.run(SOURCE, assignments);
  }
}

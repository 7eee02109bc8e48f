package org.hcasim.lab.report;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import org.hcasim.core.param.JsonReader;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** The Chromium on the PATH. Without one, tests are skipped unless HCASIM_TEST_BROWSER is set. */
final class Browser {
  static final int PHONE_PX = 390;
  static final int DESKTOP_PX = 1280;

  private static final String AFTER_REDRAW =
      "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))";

  private static final String CENTRE_IN_VIEW =
      """
      arguments[0].scrollIntoView({block: 'nearest'});
      const box = arguments[0].getBoundingClientRect();
      return [box.x + box.width / 2, box.y + box.height / 2];
      """;

  final ChromeDriver driver = start();
  private String address = "";

  /** Opens a file, with the logs empty. */
  void open(Path page) {
    address = page.toUri().toString();
    driver.manage().logs().get(LogType.PERFORMANCE);
    driver.manage().logs().get(LogType.BROWSER);
    driver.get(address);
  }

  void look(int widthPx, boolean dark) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", widthPx, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of(
            "features",
            List.of(Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light"))));
    driver.executeAsyncScript(AFTER_REDRAW);
  }

  /**
   * What makes the page hard to read as it now looks, and its errors and requests since the last
   * call.
   */
  List<String> faults() throws IOException {
    List<String> faults = new ArrayList<>();
    String audit =
        Resources.toString(
            Resources.getResource(Browser.class, "audit.js"), StandardCharsets.UTF_8);
    ((List<?>) driver.executeScript(audit)).forEach(fault -> faults.add((String) fault));
    driver
        .manage()
        .logs()
        .get(LogType.BROWSER)
        .forEach(entry -> faults.add("console: " + entry.getMessage()));
    driver.manage().logs().get(LogType.PERFORMANCE).getAll().stream()
        .map(entry -> JsonReader.read(entry.getMessage(), "log").toJson().get("message"))
        .filter(message -> message.get("method").asText().equals("Network.requestWillBeSent"))
        .map(message -> message.at("/params/request/url").asText())
        .filter(url -> !url.startsWith("data:") && !url.equals(address))
        .forEach(url -> faults.add("request: " + url));
    return faults;
  }

  /**
   * Counts the clicks itself: on a busy machine the driver's two are too far apart to be a pair.
   */
  void doubleClick(WebElement element) {
    List<?> centre = (List<?>) driver.executeScript(CENTRE_IN_VIEW, element);
    for (int count = 1; count <= 2; count++) {
      for (String type : List.of("mousePressed", "mouseReleased")) {
        driver.executeCdpCommand(
            "Input.dispatchMouseEvent",
            Map.of(
                "type",
                type,
                "button",
                "left",
                "clickCount",
                count,
                "x",
                centre.get(0),
                "y",
                centre.get(1)));
      }
    }
  }

  /** Saves the whole page, if HCASIM_SCREENSHOTS names a folder. */
  void photograph(String name) throws IOException {
    String folder = System.getenv("HCASIM_SCREENSHOTS");
    if (folder != null) {
      Object png =
          driver
              .executeCdpCommand("Page.captureScreenshot", Map.of("captureBeyondViewport", true))
              .get("data");
      Files.write(
          Files.createDirectories(Path.of(folder)).resolve(name + ".png"),
          Base64.getDecoder().decode((String) png));
    }
  }

  static void assumeInstalled() {
    assumeTrue(
        System.getenv("HCASIM_TEST_BROWSER") != null
            || (find("chromium").isPresent() && find("chromedriver").isPresent()),
        "needs chromium and chromedriver on the PATH");
  }

  private static ChromeDriver start() {
    ChromeOptions options = new ChromeOptions().setBinary(find("chromium").orElseThrow());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-dev-shm-usage",
        "--hide-scrollbars");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.ALL);
    logs.enable(LogType.PERFORMANCE, Level.ALL);
    options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
    return new ChromeDriver(
        new ChromeDriverService.Builder()
            .usingDriverExecutable(find("chromedriver").orElseThrow())
            .build(),
        options);
  }

  private static Optional<File> find(String program) {
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getenv("PATH"))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .map(Path::toFile)
        .findFirst();
  }
}

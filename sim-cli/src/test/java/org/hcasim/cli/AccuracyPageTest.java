package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The figures of accuracy in the manual are those of the published runs. */
class AccuracyPageTest {
  @TempDir Path folder;

  @Test
  void theAccuracyPageHoldsTheFiguresThatValidateGives() throws IOException {
    Path page = Invocation.CHECKOUT.resolve("docs/accuracy.md");
    String out = Invocation.of("validate", "--out", folder).out();
    String figures = out.substring(0, out.indexOf("\nEach source is"));
    if (System.getenv("HCASIM_UPDATE_DOCS") != null) {
      Files.writeString(
          page, Files.readString(page).replaceFirst("(?s)(?<=```text\n).*?(?=```)", figures));
    }
    assertThat(page)
        .content()
        .as("run with HCASIM_UPDATE_DOCS=1 to rewrite the figures")
        .contains(figures);

    // The first of each row is that of host memory. The bounds are a little above the figures.
    assertThat(percent(out, "Bandwidth from 64 KiB", 1)).isLessThan(2);
    assertThat(percent(out, "Latency, calibrated", 0)).isLessThan(8.6);
    assertThat(percent(out, "Message rate, calibrated", 0)).isLessThan(11);
    assertThat(percent(out, "Other tests", 0)).isLessThan(11);
    String readme = Files.readString(Invocation.CHECKOUT.resolve("README.md"));
    assertThat(percent(readme, "| Bandwidth from", 0)).isEqualTo(percent(out, "Bandwidth from", 1));
    assertThat(percent(readme, "| Latency after", 0)).isEqualTo(percent(out, "Latency, cal", 0));
    assertThat(percent(readme, "| Message rate like", 0))
        .isEqualTo(percent(out, "Message rate, cal", 0));
    assertThat(percent(readme, "| Other latency", 0)).isEqualTo(percent(out, "Other tests", 0));
    assertThat(percent(out, "Host memory, uncalibrated", 0)).isBetween(70.0, 90.0);
    assertThat(percent(out, "Host memory, calibrated", 0)).isBetween(70.0, 90.0);
    assertThat(percent(out, "Of those, bandwidth", 0)).isBetween(70.0, 90.0);
    assertThat(percent(out, "Of those, bandwidth", 1)).isLessThan(6);
  }

  private static double percent(String table, String row, int column) {
    String line = table.lines().filter(each -> each.contains(row)).findFirst().orElseThrow();
    return Double.parseDouble(
        Pattern.compile("([0-9.]+)%").matcher(line).results().toList().get(column).group(1));
  }
}

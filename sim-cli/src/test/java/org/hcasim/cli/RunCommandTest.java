package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
  private static final Path EXAMPLE = Invocation.CHECKOUT.resolve("scenarios/write-bw.json");

  @TempDir Path folder;

  private Invocation run(String... flags) {
    List<Object> args =
        new ArrayList<>(
            List.of(
                "run", EXAMPLE, "--out", folder, "--set", "workloads.bulk.messages_per_qp=2000"));
    args.addAll(List.of(flags));
    return Invocation.of(args.toArray());
  }

  @Test
  void theFirstExampleMeetsItsExpectationAndSaysWhy() {
    Invocation run = Invocation.of("run", EXAMPLE, "--out", folder);

    assertThat(run.status()).isZero();
    assertThat(run.err()).isEmpty();
    assertThat(run.out())
        .contains(
            "write-bw: completed", "20,000 messages", "Gb/s", "p99", "transmit", "link: ", "met ");
  }

  @Test
  void aCommonSlipIsAnsweredWithWhatWasMeant() {
    assertThat(run("--set", "fabric.mtu=1500").err())
        .containsOnlyOnce("fabric.mtu: must be")
        .contains("goes in fabric.ethernet_mtu");
    assertThat(run("--set", "fabric.link_delay=100m").err()).contains("5 ns a metre");
    assertThat(run("--set", "workloads.bulk.qp.timeout=67ms").err()).contains("a code");
    assertThat(run("--set", "workloads.bulk.qp.min_rnr_timer=1ms").err()).contains("a code");
    assertThat(Invocation.of("run", "write-bw").err()).contains("hcasim examples write-bw >");
    assertThat(Invocation.of("run", "scenarios/write-bw.json").err())
        .contains("hcasim examples write-bw.json >");
    assertThat(Invocation.of("help", "run")).isEqualTo(Invocation.of("run", "--help"));
  }

  @Test
  void jsonIsTheResultFileAndTheLogHoldsEveryLatency() throws IOException {
    Invocation run = run("--json");

    assertThat(folder.resolve("result.json")).hasContent(run.out());
    try (HistogramLogReader log = new HistogramLogReader(folder.resolve("latency.hlog").toFile())) {
      Histogram latencies = (Histogram) log.nextIntervalHistogram();
      assertThat(latencies.getTag()).isEqualTo("bulk");
      assertThat(latencies.getTotalCount()).isEqualTo(2000);
      assertThat(latencies.getMean())
          .isCloseTo(
              run.json().at("/workloads/bulk/latency_ns/mean").asDouble(), withinPercentage(0.2));
    }
  }

  @Test
  void aMissedExpectationAndAnUnfinishedRunStillWriteTheResult() {
    Invocation missed = run("--set", "workloads.bulk.depth=1");
    assertThat(missed.status()).isEqualTo(1);
    assertThat(missed.out()).contains("MISSED", "expected from 90 to 92.6");
    assertThat(folder.resolve("result.json")).content().contains("\"completed\"");

    assertThat(run("--set", "time_limit=5us").status()).isEqualTo(3);
    assertThat(folder.resolve("result.json")).content().contains("\"outcome\": \"time_limit\"");
    assertThat(
            run("--set", "time_limit=5us", "--set", "expect={\"outcome\": \"time_limit\"}")
                .status())
        .isZero();
  }

  @Test
  void badInputIsOneLineAndWritesNothing() {
    Invocation run = run("--json", "--set", "fabric.mut=4096");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err())
        .isEqualToIgnoringNewLines(
            "hcasim: --set: fabric.mut: unknown key \"mut\"; did you mean \"mtu\"?");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void refusesAMissingFileAndAnOutThatIsAFile() throws IOException {
    Path file = Files.writeString(folder.resolve("taken"), "mine");

    assertThat(Invocation.of("run", folder.resolve("none.json")).err())
        .contains("none.json: no such file");
    assertThat(Invocation.of("run", EXAMPLE, "--out", file).err())
        .contains("is a file, not a folder");
    assertThat(file).hasContent("mine");
  }

  @Test
  void aSweepKeyIsLeftAsideWithANotice() {
    Invocation run = run("--json", "--set", "sweep.workloads.bulk.depth=[1, 2]");

    assertThat(run.err()).contains("the sweep key is left aside");
    assertThat(run.out()).isEqualTo(run("--json").out());
  }

  @Test
  void theLocaleChangesNothing() throws IOException {
    List<String> usual = everythingWritten();
    Locale before = Locale.getDefault();
    try {
      for (String tag : List.of("tr-TR", "ar-EG")) {
        Locale.setDefault(Locale.forLanguageTag(tag));
        assertThat(everythingWritten()).isEqualTo(usual);
      }
    } finally {
      Locale.setDefault(before);
    }
  }

  private List<String> everythingWritten() throws IOException {
    String summary = run("--set", "fabric.layer=IB", "--set", "workloads.bulk.op=WRITE").out();
    return List.of(
        summary,
        Files.readString(folder.resolve("result.json")),
        Files.readString(folder.resolve("latency.hlog")));
  }
}

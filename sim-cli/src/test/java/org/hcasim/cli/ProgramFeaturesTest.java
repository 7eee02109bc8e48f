package org.hcasim.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that move data, with the hosts' features and in the commands of other workloads. */
class ProgramFeaturesTest {
  private static final String SIZE = "workloads.w.variables.size";

  @TempDir Path folder;
  private Path scenario;
  private Path out;

  /** 40 round trips of {@code ibv_rc_pingpong}, which fills its buffer with the byte 0x7b. */
  static Path pingpong(Path file) throws IOException {
    Programs.require("ibv_rc_pingpong");
    return Files.writeString(
        file,
        """
        {"hosts": {"node": {"count": 4, "adapter": "connectx-5"}},
         "fabric": {"layer": "ib", "rate": "100Gbps"},
         "workloads": {"w": {
           "programs": [
             {"on": "node[0]", "command": ["ibv_rc_pingpong", "-n", 40, "-s", "${size}"]},
             {"on": "node[1]", "command": ["ibv_rc_pingpong", "-n", 40, "-s", "${size}", "node-0"]}],
           "variables": {"size": 1024}, "metrics": {"us": "([0-9.]+) usec/iter"}}}}
        """);
  }

  @BeforeEach
  void writeScenario() throws IOException {
    scenario = pingpong(folder.resolve("s.json"));
    out = folder.resolve("out");
  }

  @Test
  void jitterDelaysAProgramAndFollowsTheSeed() {
    JsonNode jittered = run("--set", "hosts.node.jitter=busy");

    assertThat(roundTripUs(jittered)).isGreaterThan(roundTripUs(run()));
    assertThat(run("--set", "hosts.node.jitter=busy")).isEqualTo(jittered);
    assertThat(
            run("--set", "hosts.node.jitter=busy", "--set", "seed=2").at("/workloads/w/latency_ns"))
        .isNotEqualTo(jittered.at("/workloads/w/latency_ns"));
  }

  @Test
  void aFartherGpuSlowsAProgram() {
    assertThat(roundTripUs(onGpu("sys"))).isGreaterThan(roundTripUs(onGpu("pix")));
  }

  @Test
  void threadsACaptureAndATraceChangeNothing() throws IOException {
    JsonNode plain = run("--jobs", 1);

    assertThat(run("--jobs", 3, "--pcap", "--trace")).isEqualTo(plain);
    assertThat(Files.size(out.resolve("packets.pcap"))).isGreaterThan(2 * 40 * 1024);
    assertThat(Files.readString(out.resolve("packets.pcap"), ISO_8859_1))
        .as("the programs' own payload")
        .containsPattern("[{|]{1000}");
    assertThat(out.resolve("trace.json")).content().contains("payload_dma", "node[1]");
  }

  @Test
  void aSweepGivesTheSameFileOnAnyNumberOfThreads() {
    for (int jobs : new int[] {1, 3}) {
      succeed("sweep", "--vary", SIZE + "=8,512,4096", "--jobs", jobs, "--out", out + "" + jobs);
    }

    assertThat(Path.of(out + "3/sweep.csv")).hasSameBinaryContentAs(Path.of(out + "1/sweep.csv"));
    assertThat(Path.of(out + "3/sweep.csv")).content().contains("\n4096,completed,", ",327680,");
  }

  /** Each message of 64 KiB takes over 5 us on the link alone. */
  @Test
  void tuneFindsTheLargestSizeWithinARoundTrip() {
    Invocation tune =
        succeed(
            "tune",
            "--vary",
            SIZE + "=8,1024,65536",
            "--maximize",
            SIZE,
            "--require",
            "workloads.w.metrics.us<=10",
            "--out",
            out);

    assertThat(tune.out()).contains("Use size=1024");
  }

  @Test
  void checkNoticesThatAProgramsFiguresHaveMoved() throws IOException {
    succeed("check", "--baseline", out, "--update");
    succeed("check", "--baseline", out);
    Files.writeString(scenario, Files.readString(scenario).replace("100Gbps", "25Gbps"));

    Invocation check = invoke("check", "--baseline", out, "--json");
    assertThat(check.status()).isEqualTo(1);
    assertThat(check.out()).contains("metrics.us");
  }

  private JsonNode onGpu(String path) {
    return run(
        "--set",
        "hosts.node.gpus.path=" + path,
        "--set",
        SIZE + "=65536",
        "--set",
        "workloads.w.programs[0].memory=gpu",
        "--set",
        "workloads.w.programs[1].memory=gpu");
  }

  private static double roundTripUs(JsonNode result) {
    return result.at("/workloads/w/metrics/us").asDouble();
  }

  private JsonNode run(Object... options) {
    List<Object> words = new ArrayList<>(List.of("--json", "--out", out));
    words.addAll(List.of(options));
    return succeed("run", words.toArray()).json();
  }

  private Invocation succeed(String command, Object... options) {
    Invocation run = invoke(command, options);
    assertThat(run.status()).as("%s%s", run.out(), run.err()).isZero();
    return run;
  }

  private Invocation invoke(String command, Object... options) {
    List<Object> words = new ArrayList<>(List.of(command, scenario, "--allow-programs"));
    words.addAll(List.of(options));
    return Invocation.of(words.toArray());
  }
}

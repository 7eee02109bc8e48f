package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.TextInput;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PerftestCommandsTest {
  @TempDir Path folder;

  @Test
  void printsPerftestsTableAndSaysThatItEndedEarly() {
    Invocation run =
        perftest("--link roce:100 -- ib_write_bw -d mlx5_3 -m 1024 --report_gbits server");
    assertThat(run.status()).isZero();
    assertThat(run.out())
        .startsWith("-".repeat(87) + "\n" + " ".repeat(20) + "RDMA_Write BW Test\n")
        .contains(
            " Dual-port       : OFF\t\tDevice         : mlx5_3\n",
            " CQ Moderation   : 1\n",
            " Mtu             : 1024[B]\n Link type       : Ethernet\n",
            " #bytes     #iterations    BW peak[Gb/sec]    BW average[Gb/sec]   MsgRate[Mpps]\n")
        .containsPattern(
            "\n 65536      5000 {13}92\\.5\\d {14}92\\.5\\d  \t\t {5}0\\.176\\d{3}\n-{87}\n$");
    assertThat(run.err()).contains("ended early", "--exact");
    assertThat(perftest("--exact ib_write_bw -s 8").err()).isEmpty();
  }

  @Test
  void theHeaderCountsQpsAsPerftestDoes() {
    assertThat(perftest("-- ib_write_bw -O -n 5").out()).contains("Number of qps   : 2\t");
    assertThat(perftest("-- ib_read_lat -c XRC -n 5").out()).contains("Number of qps   : 2\t");
    assertThat(perftest("-- ib_write_bw -c XRC -q 3 -n 5").out()).contains("qps   : 3\t");
    assertThat(perftest("-- ib_write_bw -c XRC -q 3 -b -O -n 5").out()).contains("qps   : 12\t");
  }

  @Test
  void helpAndVersionRunNoTest() {
    Invocation help = perftest("-- ib_write_bw --help --no-such-flag");
    assertThat(help.status()).isZero();
    assertThat(help.out()).contains("-s, --size=", "on-demand paging").doesNotContain("#bytes");
    assertThat(perftest("ib_send_lat -V").out()).isEqualTo("Version: 6.29\n");
  }

  @Test
  void oneRowThatReachesALimitPassesIt() {
    String sweep = "--link ib:100 -- ib_send_bw -c UD -a -n 200 --report_gbits ";
    assertThat(perftest(sweep + "-w 20 -y 1").status()).isZero();
    assertThat(perftest(sweep + "-w 0 -y 1000").status()).isEqualTo(1);
    assertThat(perftest(sweep + "-y 1000").status()).isZero();
  }

  @Test
  void aLauncherBeforeTheProgramIsLeftAsideWithANotice() {
    Invocation pinned = perftest("sudo numactl -N 0 /usr/bin/ib_read_lat -s 8");

    assertThat(pinned.out()).isEqualTo(perftest("ib_read_lat -s 8").out());
    assertThat(pinned.err()).contains("\"sudo numactl -N 0\" is left aside");
    assertThat(perftest("-- --adapter thor ib_read_lat").status()).isEqualTo(2);
    assertThat(perftest("-- MLX5_SHUT_UP_BF=1 ib_read_lat").status()).isEqualTo(2);
    assertThat(perftest("-- sudo MLX5_SHUT_UP_BF=1 ib_read_lat").status()).isEqualTo(2);
  }

  @Test
  void jsonIsOneRunInTheFormOfTheMeasurements() {
    JsonNode run =
        perftest(
                "--adapter connectx-4 --link ib:EDR --pcie 3x8 --hops 2 --json -- ib_send_lat -c UD -a")
            .json();
    assertThat(run.fieldNames())
        .toIterable()
        .containsExactly(
            "format",
            "id",
            "source",
            "adapter",
            "link",
            "pcie",
            "switch_hops",
            "cpu",
            "command",
            "assumed",
            "points",
            "note");
    assertThat(run.get("link").toString() + run.get("pcie") + run.get("switch_hops"))
        .isEqualTo("{\"layer\":\"IB\",\"gbps\":100}{\"gen\":3,\"lanes\":8}2");
    assertThat(run.get("points"))
        .hasSize(12)
        .allMatch(point -> point.get("lat_us").asDouble() > 0.5);
  }

  @Test
  void writesPerftestsJsonAndAScenarioThatRuns() {
    Path json = folder.resolve("out.json");
    Path scenario = folder.resolve("scenario.json");
    Invocation.of(
        "perftest",
        "--emit-scenario",
        scenario,
        "--",
        "ib_read_lat",
        "--out_json",
        "--out_json_file=" + json);
    JsonNode written = JsonReader.read(json).toJson();
    assertThat(written.at("/test_info/test").asText()).isEqualTo("RDMA_Read_Latency_Test");
    JsonNode result = Invocation.of("run", scenario, "--json", "--out", folder).json();
    assertThat(result.requiredAt("/workloads/test/latency_ns/p50").asDouble() / 1000)
        .isCloseTo(written.at("/results/t_typical").asDouble(), withinPercentage(2));
  }

  /** Gen3 x8 carries 63 Gb/s, and the link 200 unless it is set to 25. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --link ib:25 -- ib_write_bw -n 500 | reaches 24\\.\\d+ Gb/s; bottleneck link
          --pcie 3x8 -- ib_write_bw -n 500   | reaches 5\\d\\.\\d+ Gb/s; bottleneck bus
          -- ib_read_lat                     | the longest stages are \\w+ \\d+
          -- ib_write_bw -n 500 -b           | reaches 39\\d\\S* Gb/s; bottleneck link
          -- ib_write_bw -n 500 --rate_limit 10 | too far from the row to explain it
          """)
  void explainsOnStandardErrorOnly(String line, String reason) {
    Invocation explained = perftest("--explain " + line);
    assertThat(explained.err()).containsPattern(reason);
    assertThat(explained.out()).isEqualTo(perftest(line).out());
  }

  @Test
  void exitStatusesTellMissesBadInputAndFailuresApart() {
    assertThat(perftest("-- ib_write_bw --report_gbits -w 500").status()).isEqualTo(1);
    assertThat(perftest("-- ib_write_bw --odp").status()).isEqualTo(2);
    assertThat(perftest("--adapter bcm57414 -- ib_atomic_lat").err())
        .contains("has no ATOMIC_FETCH_AND_ADD");
    assertThat(perftest("--link fast -- ib_write_bw").err()).contains("--link", "ib:100");
    assertThat(perftest("--set workloads.a.size=1 -- ib_write_bw").status()).isEqualTo(2);
    assertThat(perftest("--set fabric.loss=1 -- ib_read_lat").status()).isEqualTo(3);
    assertThat(perftest("-- ib_read_lat --output=latency").out()).matches("\\d\\.\\d{6}\n");
    assertThat(perftest("--adapter bcm57414 -- ib_write_lat").err())
        .contains("No measurement stands behind");
  }

  @Test
  void aCalibrationFromPastesPredictsAnotherTestOfThatMachine() throws IOException {
    // As on the published machines, the long path comes with a slow slot.
    // Its slot has the usual share of so long a delay, since the pastes cannot show that share.
    String machine =
        "--adapter connectx-5 --set cpu.post_cost=400ns --set adapter.path_delay=2us --set pcie.latency=900ns ";
    Path pastes = folder.resolve("pastes.txt");
    Files.writeString(
        pastes,
        perftest(machine + "ib_write_lat").out()
            + perftest(machine + "ib_send_bw -s 64 -b --report-both").out());
    Path other =
        Files.writeString(
            folder.resolve("other.jsonl"),
            perftest(machine + "--json ib_read_bw -s 512 -o 4").out());
    Path file = folder.resolve("machine.json");

    assertThat(Invocation.of("calibrate", pastes, "--out", file).err()).contains("give --adapter");
    assertThat(
            Invocation.of(
                    "calibrate",
                    "--adapter",
                    "connectx-5",
                    pastes,
                    "--out",
                    file,
                    "--report",
                    folder)
                .out())
        .containsPattern("Mean error on the 2 points given: \\d\\d\\.\\d% before, 0\\.\\d% after")
        .contains("bus round trip: its usual share of the delay");
    assertThat(folder.resolve("report.html")).content().contains("Mean error on the 2 points");
    assertThat(perftest("--calibration " + file + " ib_write_lat").err())
        .doesNotContain("fitted with");
    assertThat(perftest("--calibration " + file + " --link roce:25 --hops 0 ib_write_lat").err())
        .containsOnlyOnce(
            "fitted with --link ib:100 --hops 1, but this run has --link roce:25 --hops 0");
    JsonNode validated =
        Invocation.of("validate", other, "--calibration", file, "--json", "--out", folder).json();
    assertThat(validated.requiredAt("/points/0/error").asDouble()).isBetween(-0.02, 0.02);
    assertThat(folder.resolve("report.html"))
        .content()
        .contains("Predicted against measured", "with the calibration given")
        .doesNotContainIgnoringCase("uncalibrated");
    assertThat(Invocation.of("validate", other, "--calibration", file, "--out", folder).out())
        .contains("Every point, with the calibration given")
        .doesNotContain("uncalibrated");
  }

  @Test
  void validateReadsATableOfNcclTestsFromAPipe() throws IOException {
    String run =
        Invocation.of("nccl", "--nodes=2", "--json", "all_reduce_perf", "-b", "8", "-e", "8").out();
    Process validate =
        Subprocess.start(Subprocess.command(), List.of("validate", "-", "--out=" + folder));
    try (Writer in = validate.outputWriter(StandardCharsets.UTF_8)) {
      in.write(run);
    }

    assertThat(TextInput.read(validate.getInputStream(), "validate"))
        .contains("all_reduce_perf on 2 nodes", "+0.0%");
  }

  private static Invocation perftest(String line) {
    return Invocation.of(
        Stream.concat(Stream.of("perftest"), Stream.of(line.split(" "))).toArray());
  }
}

package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranges over machines, and what a result says of the fits that it rests on. */
class RangeTest {
  private static final String CALIBRATED =
      "--set=hosts.*.calibration={\"format\": 2, \"setup\": \"--link ib:200 --hops 1\","
          + " \"cpu\": {\"post_cost\": \"300ns\"}}";

  @TempDir Path folder;

  @Test
  void smallMessagesHaveAWideRangeThatACalibrationNarrows() throws IOException {
    assertThat(run().at("/workloads/w/range").isMissingNode()).isTrue();
    JsonNode plain = run("--range").at("/workloads/w");
    assertThat(plain.at("/mpps").asDouble())
        .isBetween(plain.at("/range/mpps/0").asDouble(), plain.at("/range/mpps/1").asDouble());
    assertThat(ratio(plain.at("/range/mpps"))).isGreaterThan(2);
    assertThat(ratio(plain.at("/range/latency_ns/p50"))).isGreaterThan(1.5);
    assertThat(ratio(run("--range", CALIBRATED).requiredAt("/workloads/w/range/mpps")))
        .isBetween(1.1, 1.3);
    assertThat(
            ratio(
                run("--range", "--set=hosts.*.cpu.post_cost=300ns")
                    .requiredAt("/workloads/w/range/mpps")))
        .isLessThan(1.1);
    assertThat(Invocation.of("run", scenario(), "--range", "--out", folder.resolve("r")).out())
        .contains("80% range");
    assertThat(
            Invocation.of("compare", folder.resolve("r"), scenario(), "--out", folder.resolve("c"))
                .status())
        .isZero();
  }

  @Test
  void perftestGivesLargeMessagesARangeOfAFewPerCent() {
    JsonNode point =
        Invocation.of("perftest", "--json", "ib_write_bw", "-s", "1M").json().at("/points/0");
    assertThat(ratio(point.at("/range"))).isBetween(1.01, 1.06);
    assertThat(point.at("/mpps").asDouble())
        .isBetween(point.at("/range/0").asDouble(), point.at("/range/1").asDouble());
  }

  @Test
  void aSlotThatLimitsMayHaveLargerTlpsUnlessTheirSizeIsStated() throws IOException {
    String large = "--set=workloads.w.size=64KiB";
    String narrow = "--set=hosts.*.pcie.lanes=4";
    String stated = "--set=hosts.*.pcie.max_payload=256";
    double high = run("--range", large, narrow).at("/workloads/w/range/gbps/1").asDouble();
    double held = run("--range", large, narrow, stated).at("/workloads/w/range/gbps/1").asDouble();
    // 512 / 536 is 4.5% more than 256 / 280, and the slot also sends fewer ACKs of its own.
    assertThat(high / held).isBetween(1.045, 1.059);
  }

  @Test
  void compareSaysWhetherADifferenceHoldsOnOtherMachines() throws IOException {
    assertThat(compare("--change=workloads.w.depth=1"))
        .contains("The difference in throughput holds over the whole spread");
    // A quick host fills either link with 4 KiB messages, and a slow one fills neither.
    assertThat(
            compare(
                "--set=workloads.w.size=4KiB",
                "--set=fabric.rate=100Gbps",
                "--change=fabric.rate=200Gbps"))
        .contains("The difference in throughput does not hold over the whole spread");
    assertThat(compare("--change=workloads.w.depth=1", "--no-range")).doesNotContain("spread");
  }

  @Test
  void aCalibrationOnAnotherFabricGetsAFinding() throws IOException {
    assertThat(run(CALIBRATED, "--set=fabric.topology=star").requiredAt("/findings").toString())
        .doesNotContain("was fitted with");
    assertThat(run(CALIBRATED, "--set=fabric.topology=direct").requiredAt("/findings").toString())
        .contains(
            "fitted with --link ib:200 --hops 1, but this scenario has --link ib:200 --hops 0");
  }

  @Test
  void aResultThatTheSlowStartMovesSaysSo() throws IOException {
    String large =
        "--set=workloads.w={\"from\": \"a\", \"to\": \"b\", \"size\": \"128KiB\", \"messages_per_qp\": 100}";
    String alone = "--set=workloads.w.depth=1";
    JsonNode with = run(large, alone);
    JsonNode without = run(large, alone, "--set=hosts.*.adapter.startup_bytes=0");
    assertThat(without.at("/workloads/w/gbps").asDouble())
        .isGreaterThan(1.05 * with.at("/workloads/w/gbps").asDouble());
    assertThat(with.requiredAt("/findings").toString()).contains("slow start");
    assertThat(without.requiredAt("/findings").toString()).doesNotContain("slow start");
    assertThat(run(large).requiredAt("/findings").toString()).doesNotContain("slow start");
    String read = "--set=workloads.w.op=read";
    assertThat(run(large, alone, read).requiredAt("/findings").toString()).contains("slow start");
    assertThat(run(large, read).requiredAt("/findings").toString()).doesNotContain("slow start");
  }

  @Test
  void aCollectiveIsComparedAndRangedByItsBusBandwidth() throws IOException {
    String hosts = "--set=hosts={'n': {'adapter': 'connectx-6', 'count': 2, 'gpus': {}}}";
    String job = "--set=workloads.w={'pattern': 'collective', 'from': 'n', 'size': '256KiB'}";

    JsonNode result = run("--range", hosts, job);

    JsonNode range = result.at("/workloads/w/range/busbw_gbps");
    assertThat(result.at("/workloads/w/collective/busbw_gbps").asDouble())
        .isStrictlyBetween(range.get(0).asDouble(), range.get(1).asDouble());
    assertThat(compare(hosts, job, "--change=fabric.link_delay=2us"))
        .contains(
            "w: in B, bus bandwidth falls",
            "The difference in bus bandwidth holds",
            "collective.busbw_gbps");
  }

  @Test
  void aScheduleIsComparedAndRangedByItsTime() throws IOException {
    Files.writeString(
        folder.resolve("idle.goal"),
        "num_ranks 2\nrank 0 {\nsend 8b to 1\n}\nrank 1 {\nr: recv 8b from 0\nc: calc 1000000\nc requires r\n}\n");
    String hosts = "--set=hosts={'n': {'adapter': 'connectx-6', 'count': 2}}";
    String job =
        "--set=workloads.w={'pattern': 'goal', 'from': 'n', 'schedule': '"
            + folder.resolve("idle.goal")
            + "'}";

    JsonNode range = run("--range", hosts, job).at("/workloads/w/range/finish_ns");

    assertThat(range.get(0).asDouble()).isBetween(0.95e6, 1.002e6);
    assertThat(range.get(1).asDouble()).isBetween(1.002e6, 1.06e6);
    // Two cables of 0.5 ms double the calc's 1 ms.
    assertThat(compare(hosts, job, "--change=fabric.link_delay=500us"))
        .containsPattern("the schedule's time rises from 1\\.00\\d ms to 2\\.00\\d ms");
  }

  private static double ratio(JsonNode range) {
    return range.get(1).asDouble() / range.get(0).asDouble();
  }

  private JsonNode run(String... options) throws IOException {
    return invoke(Stream.of("run", scenario(), "--json"), options).json();
  }

  private String compare(String... options) throws IOException {
    return invoke(Stream.of("compare", scenario()), options).out();
  }

  private Invocation invoke(Stream<Object> command, String... options) {
    Stream<Object> out = Stream.of("--out", folder.resolve("out"));
    return Invocation.of(Stream.concat(Stream.concat(command, out), Stream.of(options)).toArray());
  }

  private Path scenario() throws IOException {
    return Files.writeString(
        folder.resolve("small.json"),
        """
        {"hosts": {"a": {"adapter": "connectx-6"}, "b": {"adapter": "connectx-6"}},
         "workloads": {"w": {"from": "a", "to": "b", "size": 64, "messages_per_qp": 1000, "depth": 128}}}
        """);
  }
}

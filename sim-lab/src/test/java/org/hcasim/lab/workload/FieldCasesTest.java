package org.hcasim.lab.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.findings;
import static org.hcasim.lab.workload.Runs.number;
import static org.hcasim.lab.workload.Runs.run;
import static org.hcasim.lab.workload.Runs.shipped;
import static org.hcasim.lab.workload.Runs.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Unit;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Things that people have met on real hardware; docs/workloads.md links the reports. */
class FieldCasesTest {
  private static final double MS = 1e6;

  @Test
  void oneMissedReceiveStallsAConnectionForItsRnrTimer() {
    Result longest = shipped("rnr-stall");
    assertThat(longest.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(longest.number("hosts.client.counters.rnr_naks")).isEqualTo(1);
    assertThat(text(longest, "bottleneck.explanation")).contains("RNR");
    // The 17th send finds no receive, and the 15 behind it wait as long.
    assertThat(longest.latencies().get("sends").getCountBetweenValues(655_000_000, 657_000_000))
        .isEqualTo(16);
    assertThat(number(longest, "latency_ns.max")).isGreaterThanOrEqualTo(655.36 * MS);

    assertThat(number(shipped("rnr-stall", ".qp.min_rnr_timer=12"), "latency_ns.max"))
        .isBetween(0.64 * MS, 2 * MS);
  }

  @Test
  void heldReceivesOfAnSrqLockOutAnIdleQp(@TempDir Path folder) throws IOException {
    // The idle QP's first send only warms the adapters' caches.
    String header = "time,from,to,op,size\n0,a[4],b,send,64\n";
    String late = "4ms,a[4],b,send,64\n";
    StringBuilder hogs = new StringBuilder();
    for (int i = 0; i < 4095; i++) {
      hogs.append("0,a[").append(i % 4).append("],b,send,64\n");
    }
    Path crowded = Files.writeString(folder.resolve("crowded.csv"), header + hogs + late);
    Path alone = Files.writeString(folder.resolve("alone.csv"), header + late);

    Result starved = replay(crowded, true);
    assertThat(starved.number("hosts.a.counters.rnr_naks")).isPositive();
    // The first receive comes back at 10 ms, which is 6 ms after the late send.
    assertThat(latencyOfLateSend(starved)).isBetween(6 * MS, 7 * MS);
    assertThat(latencyOfLateSend(replay(crowded, false)))
        .isCloseTo(latencyOfLateSend(replay(alone, false)), withinPercentage(2));
  }

  @Test
  void theReadLimitBoundsReadsAndNothingElse() {
    Result one = shipped("read-limit", ".messages_per_qp=500");
    double roundTripNs =
        number(shipped("read-limit", ".messages_per_qp=50", ".depth=1"), "latency_ns.min");
    assertThat(roundTripNs).isCloseTo(13_000, withinPercentage(10));
    // A queued read skips the post and the poll, but never the two trips down the cable.
    assertThat(number(one, "gbps"))
        .isLessThan(32768 * 8 / 11_000.0)
        .isCloseTo(20, withinPercentage(10));
    assertThat(
            number(shipped("read-limit", ".messages_per_qp=500", ".qp.max_rd_atomic=16"), "gbps"))
        .isGreaterThan(4 * number(one, "gbps"));
    assertThat(number(shipped("read-limit", ".messages_per_qp=500", ".depth=4"), "gbps"))
        .isCloseTo(number(one, "gbps"), withinPercentage(2));

    Result writes = shipped("read-limit", ".messages_per_qp=500", ".op=write");
    assertThat(
            number(
                shipped("read-limit", ".messages_per_qp=500", ".op=write", ".qp.max_rd_atomic=16"),
                "gbps"))
        .isCloseTo(number(writes, "gbps"), withinPercentage(2));
    assertThat(findings(writes, "no_effect")).anyMatch(text -> text.contains("qp.max_rd_atomic"));
  }

  @Test
  void aShallowWindowHurtsSmallMessagesOnly() {
    for (String size : new String[] {".size=4KiB", ".size=8KiB"}) {
      assertThat(gainOfDeeperWindow(size, ".messages_per_qp=1280"))
          .isCloseTo(3.2, withinPercentage(10));
    }
    assertThat(gainOfDeeperWindow(".size=8MiB", ".messages_per_qp=66"))
        .isCloseTo(1, withinPercentage(2));
  }

  @Test
  void unsignalledRequestsFillTheSendQueue() {
    Result never = shipped("unsignalled", ".depth=100");
    assertThat(never.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(number(never, "posted"))
        .isEqualTo(number(never, "granted.max_send_wr"))
        .isEqualTo(128);
    assertThat(findings(never, "failure").get(0))
        .contains("ENOMEM", "send queue is full", "signal_every");
    assertThat(never.number("simulated_ns")).isLessThan(MS);

    assertThat(number(shipped("unsignalled", ".signal_every=64"), "statuses.SUCCESS"))
        .isEqualTo(1000);
  }

  @Test
  void aSmallCqOverrunsAsQpsAreAdded() {
    Result small = shipped("cq-overrun");
    assertThat(small.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(findings(small, "failure"))
        .anyMatch(text -> text.contains("overr") && text.contains("cq.entries"));
    assertThat(number(small, "messages")).isLessThan(2048);

    String fitting = ".qps=" + (int) number(small, "granted.cq_entries");
    assertThat(shipped("cq-overrun", fitting).outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(number(shipped("cq-overrun", ".cq.entries=2048"), "statuses.SUCCESS"))
        .isEqualTo(2048);
  }

  @Test
  void inlineRoomAndDepthCompeteForTheRing() {
    assertThat(number(create(8192, 0), "granted.max_send_wr")).isEqualTo(8192);
    assertThat(number(create(4096, 256), "granted.max_send_wr")).isEqualTo(4096);
    Result rounded = create(100, 0);
    assertThat(number(rounded, "granted.max_send_wr")).isEqualTo(128);
    assertThat(findings(rounded, "rounded"))
        .anyMatch(text -> text.contains("100") && text.contains("128"));
    assertThatThrownBy(() -> create(8192, 256))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("max_send_wr", "8192", "max_inline_data", "256");
  }

  @Test
  void inliningSavesAReadAndCostsCpuTime() {
    assertThat(pingNs(64, 220, "latency_ns.p50")).isLessThan(pingNs(64, 0, "latency_ns.p50"));
    double readNs =
        1e-3 * picoseconds(shipped("inline-latency"), "scenario.hosts.client.pcie.latency");
    assertThat(pingNs(65, 64, "latency_ns.p50") - pingNs(64, 64, "latency_ns.p50"))
        .isCloseTo(readNs, withinPercentage(25));
    assertThat(pingNs(400, 400, "stages_ns.post")).isGreaterThan(pingNs(400, 0, "stages_ns.post"));
  }

  @Test
  void aListRingsOneDoorbell() {
    Result singly = shipped("post-list", ".messages_per_qp=4800");
    Result listed = shipped("post-list", ".messages_per_qp=4800", ".post_list=16");
    assertThat(singly.number("hosts.client.counters.doorbells")).isEqualTo(4800);
    assertThat(listed.number("hosts.client.counters.doorbells")).isEqualTo(300);
    assertThat(number(listed, "mpps")).isGreaterThan(1.35 * number(singly, "mpps"));

    assertThat(
            number(
                shipped("post-list", ".size=1MiB", ".messages_per_qp=64", ".post_list=16"), "gbps"))
        .isCloseTo(
            number(shipped("post-list", ".size=1MiB", ".messages_per_qp=64"), "gbps"),
            withinPercentage(1));
  }

  @Test
  void aSmallEthernetMtuCostsAFewPercent() {
    Result small = shipped("ethernet-mtu");
    Result fitting = shipped("ethernet-mtu", "fabric.ethernet_mtu=4200");
    Result jumbo = shipped("ethernet-mtu", "fabric.ethernet_mtu=9000");
    assertThat(small.at("scenario.workloads.bulk.qp.path_mtu").asText()).isEqualTo("1KiB");
    assertThat(fitting.at("scenario.workloads.bulk.qp.path_mtu").asText()).isEqualTo("4KiB");
    assertThat(jumbo.at("workloads")).isEqualTo(fitting.at("workloads"));
    assertThat(number(jumbo, "gbps") / number(small, "gbps")).isBetween(1.04, 1.07);
  }

  @Test
  void aPathMtuAboveTheNetworksEndsInRetryExceeded() {
    Result broken = shipped("path-mtu");
    assertThat(broken.number("workloads.small.statuses.SUCCESS")).isEqualTo(1);
    assertThat(broken.number("workloads.large.statuses.RETRY_EXC_ERR")).isEqualTo(1);
    assertThat(broken.number("workloads.large.statuses.WR_FLUSH_ERR")).isEqualTo(3);
    assertThat(broken.number("workloads.large.duration_ns")).isBetween(470 * MS, 600 * MS);
    assertThat(broken.at("findings").toString())
        .containsPattern("(?i)dropped[^\"]*MTU|MTU[^\"]*dropped");

    Result mended =
        shipped("path-mtu", "workloads.small.qp.path_mtu=1024", "workloads.large.qp.path_mtu=1024");
    assertThat(mended.outcome()).isEqualTo(Outcome.COMPLETED);
  }

  @Test
  void anEventCostsOneWakeUpAnOperation() {
    Result sleeping = shipped("completion-events");
    Result polling = shipped("completion-events", ".completion=poll");
    assertThat(sleeping.number("hosts.client.counters.interrupts")).isEqualTo(1000);
    assertThat(polling.number("hosts.client.counters.interrupts")).isZero();
    assertThat(number(sleeping, "latency_ns.mean") - number(polling, "latency_ns.mean"))
        .isBetween(4000.0 - 20, 4400.0);

    assertThat(number(shipped("completion-events", ".depth=4", ".completion=poll"), "mpps"))
        .isGreaterThan(number(shipped("completion-events", ".depth=4"), "mpps"));
  }

  private static Result replay(Path trace, boolean srq) {
    return run(
        "hosts.a.count=5",
        ".messages_per_qp=null",
        ".pattern=trace",
        ".warmup=3ms",
        ".trace=" + trace,
        ".receiver.depth=4096",
        ".receiver.repost_delay=10ms",
        ".receiver.srq=" + srq);
  }

  private static double latencyOfLateSend(Result result) {
    JsonNode flow =
        Streams.stream(result.at("workloads.w.flows.slowest"))
            .filter(each -> each.path("from").asText().equals("a[4]"))
            .findFirst()
            .orElseThrow();
    return flow.path("max_latency_ns").asDouble();
  }

  private static double gainOfDeeperWindow(String size, String messages) {
    return number(shipped("shallow-window", size, messages, ".depth=64"), "gbps")
        / number(shipped("shallow-window", size, messages), "gbps");
  }

  private static Result create(int depth, int inlineBytes) {
    return run(
        "hosts.a.adapter=connect-ib",
        "fabric={\"layer\": \"ib\", \"rate\": \"FDR\"}",
        ".messages_per_qp=1",
        ".depth=" + depth,
        ".qp.max_inline_data=" + inlineBytes);
  }

  private static double pingNs(int bytes, int inlineBytes, String path) {
    return number(
        shipped(
            "inline-latency",
            ".messages_per_qp=20",
            ".size=" + bytes,
            ".qp.max_inline_data=" + inlineBytes),
        path);
  }

  private static double picoseconds(Result result, String path) {
    return Unit.TIME.parse(result.at(path).asText()).doubleValue();
  }
}

package org.hcasim.lab.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.workload.Runs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole runs against sums that can be done on paper. */
class ArithmeticTest {
  /** Preamble and gap 20, Ethernet 14 and 4, IPv4 20, UDP 8, BTH 12, ICRC 4. */
  private static final int ROCE_FRAMING_BYTES = 82;

  private static Result run(String... assignments) {
    return Runs.run(
        Runs.example("write-bw").with("workloads.bulk.messages_per_qp", "1600"), assignments);
  }

  @ParameterizedTest
  @ValueSource(ints = {1024, 4096})
  void largeWritesFillTheWireLessItsFraming(int mtuBytes) {
    Result result =
        run(
            "fabric.mtu=" + mtuBytes,
            "workloads.bulk.size=1MiB",
            "workloads.bulk.messages_per_qp=60");

    assertThat(result.number("workloads.bulk.gbps"))
        .isCloseTo(100.0 * mtuBytes / (mtuBytes + ROCE_FRAMING_BYTES), withinPercentage(0.5));
    assertThat(result.at("workloads.bulk.bottleneck.resource").asText()).isEqualTo("link");
  }

  /** 63.02 Gb/s raw, 57.88 after link packets, and 256 of each 276 or 280 bytes are payload. */
  @ParameterizedTest
  @CsvSource({"8, 8", "8, 16", "16, 8"})
  void aNarrowBusAtEitherEndIsTheLimit(int clientLanes, int serverLanes) {
    Result result =
        run(
            "hosts.client.pcie.lanes=" + clientLanes,
            "hosts.server.pcie.lanes=" + serverLanes,
            "workloads.bulk.size=1MiB",
            "workloads.bulk.messages_per_qp=30");

    assertThat(result.number("workloads.bulk.gbps")).isBetween(50.0, 54.0);
    assertThat(result.at("workloads.bulk.bottleneck.resource").asText()).isEqualTo("bus");
    assertThat(result.number("fabric.counters.drops")).isZero();
  }

  @Test
  void atDepthOneTheRateIsOneOverTheLatency() {
    Result result = run("workloads.bulk.depth=1");

    double perNs = result.number("workloads.bulk.mpps") / 1000;
    assertThat(perNs * result.number("workloads.bulk.latency_ns.mean"))
        .isCloseTo(1, withinPercentage(2));
    assertThat(result.at("workloads.bulk.bottleneck.resource").asText()).isEqualTo("window");
  }

  @ParameterizedTest
  @CsvSource({"1, 1600", "16, 100"})
  void eachListRingsOneDoorbell(int postList, int doorbells) {
    assertThat(
            run("workloads.bulk.post_list=" + postList).number("hosts.client.counters.doorbells"))
        .isEqualTo(doorbells);
  }

  @ParameterizedTest
  @ValueSource(strings = {"write", "send", "read"})
  void stagesAddUpToTheLatency(String op) {
    Result result = run("workloads.bulk.op=" + op, "workloads.bulk.signal_every=4");

    double sumNs = 0;
    for (JsonNode stage : result.at("workloads.bulk.stages_ns")) {
      sumNs += stage.doubleValue();
    }
    assertThat(sumNs).isCloseTo(result.number("workloads.bulk.latency_ns.mean"), within(0.01));
    assertThat(result.number("workloads.bulk.bytes")).isEqualTo(1600 * 4096);
  }

  @Test
  void twoPortsShareOneBusButTwoAdaptersDoNot() {
    Result ports =
        run(
            "hosts.client.ports_per_adapter=2",
            "hosts.server.ports_per_adapter=2",
            "workloads.bulk.qps=2",
            "workloads.bulk.size=64KiB",
            "workloads.bulk.messages_per_qp=600");
    Result adapters =
        run(
            "hosts.client.adapters_per_host=2",
            "hosts.server.adapters_per_host=2",
            "workloads.bulk.qps=2",
            "workloads.bulk.size=64KiB",
            "workloads.bulk.messages_per_qp=600");

    // PCIe Gen3 x16 writes 103.95 Gb/s of payload at most.
    assertThat(ports.number("workloads.bulk.gbps")).isBetween(98.0, 104.0);
    assertThat(adapters.number("workloads.bulk.gbps")).isCloseTo(2 * 92.59, withinPercentage(1));
  }
}

package org.hcasim.lab.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a key for each command costs the shipped storage scenario. */
class NvmeOverFabricsTest {
  private static final double BUS_ROUND_TRIP_NS = 400;

  /** The kernel grants 32 KiB / 192 = 170 entries, and a command takes one, two or three. */
  @ParameterizedTest
  @CsvSource({"none, 128, 0", "remote_invalidate, 85, 1", "local_invalidate, 56, 2"})
  void keyRequestsShareTheSendQueueWithCommands(
      String registration, int usableDepth, int keyUpdatesEach) {
    SimulationResult result = storage(registration, 2000).with("verify_data", "true").run();

    assertThat(result.outcome()).isEqualTo("completed");
    assertThat(result.number("workloads.io.granted.depth")).isEqualTo(usableDepth);
    assertThat(result.number("hosts.initiator.counters.key_updates"))
        .isEqualTo(2000 * keyUpdatesEach);
    double inFlight =
        result.number("workloads.io.mpps") * result.number("workloads.io.latency_ns.mean") / 1000;
    assertThat(inFlight).isCloseTo(usableDepth, withinPercentage(10));
  }

  @Test
  void registeringDelaysACommandAndInvalidatingLocallyAddsATripToTheAdapter() {
    double unregistered = loneLatencyNs("none");
    double remote = loneLatencyNs("remote_invalidate");
    double local = loneLatencyNs("local_invalidate");

    assertThat(remote).isGreaterThan(unregistered);
    // Doorbell and CQE are half a round trip each, and the WQE's fetch is a whole one.
    assertThat(local - remote).isGreaterThan(2 * BUS_ROUND_TRIP_NS);
  }

  private static double loneLatencyNs(String registration) {
    return storage(registration, 20)
        .with("workloads.io.depth", 1)
        .run()
        .number("workloads.io.latency_ns.p50");
  }

  private static Simulation storage(String registration, int commands) {
    return Simulation.fromExample("nvmeof")
        .with("hosts.initiator.pcie.latency", BUS_ROUND_TRIP_NS + "ns")
        .with("workloads.io.registration", registration)
        .with("workloads.io.messages_per_qp", commands);
  }
}

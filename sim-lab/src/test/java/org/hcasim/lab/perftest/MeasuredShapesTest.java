package org.hcasim.lab.perftest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.perftest.Bench.bandwidth;
import static org.hcasim.lab.perftest.Bench.gbps;
import static org.hcasim.lab.perftest.Bench.latencyUs;

import org.junit.jupiter.api.Test;

/** Shapes in the published runs. Each must follow its mechanism when that is moved or removed. */
class MeasuredShapesTest {

  /** The published machine, whose slot and path are quicker than the default host's. */
  private static final String CX4 =
      "connectx-4 roce:100 0 fabric.mtu=1024 pcie.latency=338ns path_delay=99ns";

  private static final String CX6 = "connectx-6 ib:200 1";

  @Test
  void latencyStepsUpByABusReadWhereInliningEnds() {
    // Measured: 0.3 to 0.45 us.
    assertThat(stepUs(CX4, "ib_write_lat", 220)).isBetween(0.28, 0.47);
    assertThat(stepUs(CX6, "ib_send_lat", 236)).isBetween(0.28, 0.47);
    assertThat(stepUs(CX4, "ib_write_lat -I 64", 64)).isBetween(0.28, 0.47);
    assertThat(stepUs(CX4, "ib_write_lat -I 0", 220)).isLessThan(0.02);
    assertThat(stepUs(CX4 + " pcie.latency=1us", "ib_write_lat", 220)).isBetween(0.9, 1.05);
  }

  @Test
  void aSmallerStepComesWhereScatterToCqeEnds() {
    // Measured from 32 to 64 bytes: 0.05 and 0.07 us.
    assertThat(stepUs(CX6, "ib_send_lat", 32)).isBetween(0.025, 0.09);
    assertThat(stepUs(CX6 + " adapter.scatter_to_cqe=false", "ib_send_lat", 32)).isLessThan(0.02);
  }

  @Test
  void writesOf64KiBNeedADepthOfTwo() {
    assertThat(gbps(CX4, "ib_write_bw -t 1")).isCloseTo(59.53, withinPercentage(4));
    assertThat(gbps(CX4, "ib_write_bw -t 2")).isCloseTo(92.54, withinPercentage(0.2));
  }

  @Test
  void aLargeMessageStartsSlowly() {
    assertThat(latencyUs(CX4, "ib_write_lat -s 256K")).isCloseTo(26.38, withinPercentage(3));
    assertThat(latencyUs(CX4 + " adapter.startup_bytes=0", "ib_write_lat -s 256K"))
        .isLessThan(24.5);
  }

  @Test
  void aVirtualMachineStartsMoreSlowlyStill() {
    // Measured where small messages take 2.6 us. The values are its own line of machines.json.
    String slow =
        "connectx-5 ib:100 1 pcie.latency=350ns path_delay=1274ns"
            + " adapter.startup_round_trips=35.86 adapter.startup_bytes=378KiB";
    // It loses 7, 8 and 13 us at these sizes, in steps that a smooth start-up misses by up to 10%.
    assertThat(latencyUs(slow, "ib_send_lat -I 0 -s 128K")).isCloseTo(20.61, withinPercentage(5));
    assertThat(latencyUs(slow, "ib_send_lat -I 0 -s 256K")).isCloseTo(32.23, withinPercentage(10));
    assertThat(latencyUs(slow, "ib_send_lat -I 0 -s 512K")).isCloseTo(59.42, withinPercentage(5));
  }

  @Test
  void aLargeReadStartsSlowlyToo() {
    String with = CX4 + " adapter.startup_round_trips=10 adapter.startup_bytes=256KiB";
    String without = CX4 + " adapter.startup_bytes=0";
    // Ten round trips of 338 ns. The loss per byte falls evenly, so the first half has 3/4 of it.
    assertThat(latencyUs(with, "ib_read_lat -s 1M") - latencyUs(without, "ib_read_lat -s 1M"))
        .isCloseTo(3.38, withinPercentage(3));
    assertThat(latencyUs(with, "ib_read_lat -s 128K") - latencyUs(without, "ib_read_lat -s 128K"))
        .isCloseTo(0.75 * 3.38, withinPercentage(3));
    assertThat(latencyUs(CX4, "ib_read_lat -s 1K"))
        .isEqualTo(latencyUs(without, "ib_read_lat -s 1K"));
    assertThat(gbps(CX4, "ib_read_bw"))
        .isCloseTo(gbps(without, "ib_read_bw"), withinPercentage(0.2));
  }

  @Test
  void aLongPathDoesNotStretchTheSlowStart() {
    String far = CX6 + " path_delay=1197ns";
    assertThat(latencyUs(far, "ib_write_lat -s 256K") - latencyUs(CX6, "ib_write_lat -s 256K"))
        .isCloseTo(1, withinPercentage(5));
  }

  @Test
  void onlyAnEdrAdapterLosesEdrsShareOfTheLink() {
    double headersLeave = 100.0 * 4096 / (4096 + 26);
    assertThat(gbps("connectx-5 ib:100 1", "ib_write_bw -s 1M"))
        .isCloseTo(0.972 * headersLeave, withinPercentage(0.2));
    assertThat(gbps("connectx-6 ib:100 1", "ib_write_bw -s 1M"))
        .isCloseTo(0.99 * headersLeave, withinPercentage(0.2));
  }

  @Test
  void pageFaultsSlowALongRunThatMeasuresItsPeak() {
    // Two arrays of 8-byte stamps fault once in 256 messages.
    String line = "ib_write_bw -s 2 -n 20000";
    double withNs = 1e9 / bandwidth(CX6 + " cpu.page_fault=25.6us", line).messagesPerSecond();
    double withoutNs = 1e9 / bandwidth(CX6 + " cpu.page_fault=0", line).messagesPerSecond();
    assertThat(withNs - withoutNs).isCloseTo(100, withinPercentage(3));
  }

  @Test
  void theHostThatSendsPaysThePageFaults() {
    String line = "ib_write_bw -s 2 -n 20000 --reversed";
    String none = CX6 + " cpu.page_fault=0";
    double withNs =
        1e9 / bandwidth(none + " hosts.server.cpu.page_fault=25.6us", line).messagesPerSecond();
    double withoutNs = 1e9 / bandwidth(none, line).messagesPerSecond();
    assertThat(withNs - withoutNs).isCloseTo(100, withinPercentage(3));
  }

  @Test
  void oneQpsAtomicsRunInSeries() {
    assertThat(bandwidth("connectx-5 roce:100 1", "ib_atomic_bw").messagesPerSecond())
        .isCloseTo(2.17e6, withinPercentage(10));
  }

  private static double stepUs(String setup, String line, int lastBytes) {
    return latencyUs(setup, line + " -s " + (lastBytes + 1))
        - latencyUs(setup, line + " -s " + lastBytes);
  }
}

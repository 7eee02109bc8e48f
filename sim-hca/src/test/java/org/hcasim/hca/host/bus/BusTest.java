package org.hcasim.hca.host.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.function.IntToLongFunction;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.core.param.Params;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BusTest {
  private static final int TRANSFERS = 50_000;

  private static Bus bus(String keys) {
    return new Bus(new Scheduler(), Params.bind(PcieSpec.class, "{" + keys + "}"));
  }

  private static double gbps(IntToLongFunction transfer, int bytes) {
    long endPs = 0;
    for (int i = 0; i < TRANSFERS; i++) {
      endPs = transfer.applyAsLong(bytes);
    }
    return 8000.0 * bytes * TRANSFERS / endPs;
  }

  /** The figures are outputs of the pcie-bench model (github.com/pcie-bench/pcie-model). */
  @ParameterizedTest
  @CsvSource({
    "1, 8, 128, 8.83, 10.22, 10.50",
    "2, 8, 256, 20.86, 26.22, 26.60",
    "3, 8, 256, 42.10, 52.92, 53.69",
    "3, 16, 256, 82.69, 103.95, 105.46",
    "4, 16, 512, 166.72, 218.98, 220.63",
    "5, 16, 512, 333.45, 437.96, 441.26"
  })
  void streamsRunAtThePublishedModelsRates(
      int gen, int lanes, int payload, double write64, double write4k, double read4k) {
    String keys = "'gen':" + gen + ",'lanes':" + lanes + ",'max_payload':" + payload;
    assertThat(gbps(bus(keys)::writePayload, 64)).isCloseTo(write64, withinPercentage(0.2));
    assertThat(gbps(bus(keys)::writePayload, 4096)).isCloseTo(write4k, withinPercentage(0.2));
    assertThat(gbps(bus(keys)::readPayload, 4096)).isCloseTo(read4k, withinPercentage(0.2));
  }

  /** The pcie-bench model has no flits, so these rates are arithmetic. */
  @ParameterizedTest
  @CsvSource({"8, 256", "16, 512", "4, 128"})
  void generationSixCarriesBareHeadersIn236BytesOfEachFlit(int lanes, int payload) {
    String keys = "'gen':6,'lanes':" + lanes + ",'max_payload':" + payload;
    double tlpGbps = 64.0 * lanes * 236 / 256;
    assertThat(gbps(bus(keys)::writePayload, 64))
        .isCloseTo(tlpGbps * 64 / (64 + 16), withinPercentage(0.4));
    assertThat(gbps(bus(keys)::writePayload, 4096))
        .isCloseTo(tlpGbps * payload / (payload + 16), withinPercentage(0.4));
    assertThat(gbps(bus(keys)::readPayload, 4096))
        .isCloseTo(tlpGbps * payload / (payload + 12), withinPercentage(0.4));
  }

  @Test
  void tagsBoundReadsToTheirBytesOverTheRoundTrip() {
    Bus bus = bus("'gen':4,'lanes':16,'tags':8,'latency':'2us'");
    assertThat(gbps(bus::readPayload, 4096)).isCloseTo(8 * 512 * 8 / 2000.0, withinPercentage(1.5));
  }

  @Test
  void aFetchSlipsBetweenTheTlpsOfQueuedPayload() {
    Bus bus = bus("'gen':3,'lanes':8,'latency':'400ns'");
    long payloadDonePs = 0;
    for (int i = 0; i < 16; i++) {
      payloadDonePs = bus.readPayload(4096);
    }
    assertThat(payloadDonePs).isGreaterThan(10 * Time.US);
    assertThat(bus.readControl(64)).isBetween(400 * Time.NS, Time.US);
    assertThat(bus.writeMmio(8, 0)).isBetween(200 * Time.NS, 250 * Time.NS);
  }

  @Test
  void aCqeDoesNotPassItsData() {
    Bus bus = bus("'gen':3,'lanes':8");
    long dataLeftPs = bus.writePayload(4096);
    assertThat(bus.writeControl(64, dataLeftPs)).isGreaterThan(dataLeftPs + bus.oneWayPs());
  }

  @Test
  void pciXSharesItsTimeBetweenTheDirections() {
    String keys = "'pcix_clock':'133MHz','max_payload':4096,'max_read_request':4096";
    Bus bus = bus(keys);
    double eachWay = gbps(bytes -> Math.max(bus.readPayload(bytes), bus.writePayload(bytes)), 4096);
    assertThat(2 * eachWay).isBetween(0.95 * 8.512, 8.512);
  }
}

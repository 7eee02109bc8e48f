package org.hcasim.hca.host;

import java.util.Objects;
import org.hcasim.core.Time;

/**
 * The arithmetic of a bus: its rate, and the bytes that each kind of transaction adds.
 *
 * @param psPerByte for transaction bytes, after encoding and link upkeep, over all links
 */
record BusFormat(
    double psPerByte, int requestOverheadBytes, int completionOverheadBytes, boolean halfDuplex) {
  private static final double[] LANE_BITS_PER_SECOND = {
    2e9, 4e9, 8e9 * 128 / 130, 16e9 * 128 / 130, 32e9 * 128 / 130, 64e9 * 242 / 256
  };

  /** An estimate: arbitration, address, attributes and turnaround take about twelve clocks. */
  private static final int PCIX_OVERHEAD_BYTES = 12 * 8;

  static BusFormat of(PcieSpec spec) {
    Long pcixClockHz = spec.pcixClockHz();
    if (pcixClockHz != null) {
      double psPerByte = Time.psPerByte(64.0 * pcixClockHz * spec.links());
      return new BusFormat(psPerByte, PCIX_OVERHEAD_BYTES, PCIX_OVERHEAD_BYTES, true);
    }
    int generation = Objects.requireNonNull(spec.generation(), "pcie.gen");
    int lanes = Objects.requireNonNull(spec.lanes(), "pcie.lanes");
    // An ACK and a credit update of 8 bytes each an interval, and 4 clock symbols in 1,538.
    double upkeep =
        16.0 / ackIntervalSymbols(generation, lanes, spec.maxPayloadBytes()) + 4.0 / 1538;
    double bitsPerSecond = LANE_BITS_PER_SECOND[generation - 1] * lanes * (1 - upkeep);
    return new BusFormat(Time.psPerByte(bitsPerSecond * spec.links()), 24, 20, false);
  }

  /** The ACK latency limit of PCIe: a multiple of one full TLP's time, plus an internal delay. */
  private static int ackIntervalSymbols(int generation, int lanes, int maxPayloadBytes) {
    double factor;
    if (maxPayloadBytes <= 256) {
      factor = lanes <= 4 ? 1.4 : lanes == 8 ? 2.5 : 3.0;
    } else {
      factor = lanes <= 8 ? 1.0 : 2.0;
    }
    int internalDelay = generation == 1 ? 19 : generation == 2 ? 70 : 115;
    return (int) ((maxPayloadBytes + 28) * factor / lanes) + internalDelay;
  }
}

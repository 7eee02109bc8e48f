package org.hcasim.hca.host.bus;

import java.util.Objects;
import org.hcasim.core.Time;

/**
 * The rate of a bus, and the overhead in bytes of each kind of transaction.
 *
 * @param psPerByte the time of one TLP byte over all links, allowing for encoding and link-layer
 *     packets
 */
record BusFormat(
    double psPerByte, int requestOverheadBytes, int completionOverheadBytes, boolean halfDuplex) {
  private static final double[] LANE_BITS_PER_SECOND = {
    2e9, 4e9, 8e9 * 128 / 130, 16e9 * 128 / 130, 32e9 * 128 / 130
  };

  /** Generation 6 sends flits of 256 bytes: 236 of TLPs, 6 of link layer, 8 of CRC and 6 of FEC. */
  private static final int FIRST_FLIT_GENERATION = 6;

  private static final double FLIT_LANE_BITS_PER_SECOND = 64e9 * 236 / 256;

  private static final int REQUEST_HEADER_BYTES = 16;
  private static final int COMPLETION_HEADER_BYTES = 12;

  /** Without flits, each TLP has its own framing, sequence number and CRC. */
  private static final int TLP_FRAMING_BYTES = 8;

  /**
   * The share of symbols used for clock compensation (SKP ordered sets). With flits it is an
   * estimate.
   */
  private static final double CLOCK_SHARE = 4.0 / 1538;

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
    if (generation >= FIRST_FLIT_GENERATION) {
      return pcie(FLIT_LANE_BITS_PER_SECOND * lanes * (1 - CLOCK_SHARE) * spec.links(), 0);
    }
    // In each interval the link also carries an ACK and a credit update, of 8 bytes each.
    double upkeep =
        16.0 / ackIntervalSymbols(generation, lanes, spec.maxPayloadBytes()) + CLOCK_SHARE;
    double bitsPerSecond = LANE_BITS_PER_SECOND[generation - 1] * lanes * (1 - upkeep);
    return pcie(bitsPerSecond * spec.links(), TLP_FRAMING_BYTES);
  }

  private static BusFormat pcie(double bitsPerSecond, int framingBytes) {
    return new BusFormat(
        Time.psPerByte(bitsPerSecond),
        REQUEST_HEADER_BYTES + framingBytes,
        COMPLETION_HEADER_BYTES + framingBytes,
        false);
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

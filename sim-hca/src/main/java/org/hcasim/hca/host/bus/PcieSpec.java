package org.hcasim.hca.host.bus;

import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Included;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/** The bus of one adapter: PCIe with a generation and lanes, or PCI-X with a clock. */
public record PcieSpec(
    @Included PcieLinkSpec link,
    @Param(
            key = "pcix_clock",
            unit = Unit.FREQUENCY,
            min = "33MHz",
            max = "533MHz",
            doc =
                "Makes the bus half-duplex 64-bit PCI-X at this clock, in place of gen and lanes.")
        @Nullable Long pcixClockHz,
    @Param(
            key = "links",
            byDefault = "1",
            min = "1",
            max = "8",
            doc =
                "The number of identical PCIe links of one adapter. Its traffic is spread"
                    + " evenly over them.")
        int links,
    @Param(
            key = "max_payload",
            unit = Unit.SIZE,
            byDefault = "256",
            min = "128",
            max = "4096",
            powerOfTwo = true,
            doc = "The most data in one write TLP or read completion (MPS).")
        int maxPayloadBytes,
    @Param(
            key = "max_read_request",
            unit = Unit.SIZE,
            byDefault = "512",
            min = "128",
            max = "4096",
            powerOfTwo = true,
            doc = "The most data that one read request asks for (MRRS).")
        int maxReadRequestBytes,
    @Param(
            key = "tags",
            byDefault = "256",
            min = "1",
            max = "16384",
            doc = "The number of payload read requests that may be outstanding on each link.")
        int tags,
    @Param(
            key = "latency",
            unit = Unit.TIME,
            byDefault = "350ns",
            min = "0ns",
            max = "1ms",
            doc =
                "The round trip of a DMA read, without the time to transmit it. A write or a"
                    + " doorbell takes half of this.")
        long latencyPs,
    @Param(
            key = "relaxed_ordering",
            byDefault = "true",
            doc =
                "Whether payload writes may pass each other on their way to memory. If not, `strict_write_rate` limits them.")
        boolean relaxedOrdering,
    @Param(
            key = "strict_write_rate",
            unit = Unit.RATE,
            min = "1Mbps",
            max = "1000000Gbps",
            doc =
                "The highest rate of payload that the CPU's root complex takes from one adapter in strictly ordered writes. By default 150Gbps, an estimate.")
        @Nullable Long strictWriteBitsPerSecond,
    @Param(
            key = "root_rate",
            unit = Unit.RATE,
            min = "1Mbps",
            max = "1000000Gbps",
            doc =
                "The highest rate of payload that the CPU's root complex carries each way between one adapter and host memory. By default no limit.")
        @Nullable Long rootBitsPerSecond,
    @Param(
            key = "upstream",
            doc =
                "Puts the adapters under PCIe switches, each with one link to the CPU. Its `gen` and `lanes` are by default the slot's.")
        @Nullable UpstreamSpec upstream) {

  /** An estimate, from one AMD EPYC host. Other hosts lose more, or nothing. */
  public static final long USUAL_STRICT_WRITE_BITS_PER_SECOND = 150_000_000_000L;

  public PcieSpec {
    BadKeyException.check(
        upstream == null || pcixClockHz == null,
        "upstream",
        "a PCI-X bus has no PCIe switch above it");
  }

  public @Nullable Integer generation() {
    return link.generation();
  }

  public @Nullable Integer lanes() {
    return link.lanes();
  }

  /**
   * The switch's link to the CPU as a bus, if there is one. Tags belong to the adapters, so it has
   * no limit on them.
   */
  public @Nullable PcieSpec upstreamLink() {
    return upstream == null
        ? null
        : new PcieSpec(
            upstream.link().over(link),
            null,
            1,
            maxPayloadBytes,
            maxReadRequestBytes,
            Integer.MAX_VALUE,
            latencyPs,
            true,
            null,
            null,
            null);
  }
}

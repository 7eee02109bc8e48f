package org.hcasim.hca.host.route;

import static java.util.Objects.requireNonNullElse;

import org.hcasim.core.Time;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/** The link between a host's two sockets. */
public record SocketLinkSpec(
    @Param(
            key = "latency",
            unit = Unit.TIME,
            min = "0ns",
            max = "1ms",
            doc =
                "The time to cross the link between sockets one way. A read crosses it twice. By default 130ns, an estimate.")
        @Nullable Long latencyPs,
    @Param(
            key = "rate",
            unit = Unit.RATE,
            min = "1Mbps",
            max = "1000000Gbps",
            doc =
                "The highest rate of payload that the link carries each way, for all adapters together. By default 256Gbps, an estimate.")
        @Nullable Long bitsPerSecond,
    @Param(
            key = "widen_reads_after",
            unit = Unit.TIME,
            min = "0ns",
            max = "100ms",
            doc =
                "For a link that saves power: DMA reads across it run at half rate until they have kept it busy for this long. By default it is always at full width.")
        @Nullable Long widenReadsPs,
    @Param(
            key = "widen_writes_after",
            unit = Unit.TIME,
            min = "0ns",
            max = "100ms",
            doc = "The same for DMA writes.")
        @Nullable Long widenWritesPs) {
  public static final SocketLinkSpec UNSTATED = new SocketLinkSpec(null, null, null, null);

  /** Published latencies are 130 to 220 ns, and rates differ several times over between CPUs. */
  private static final long USUAL_LATENCY_PS = 130 * Time.NS;

  private static final long USUAL_BITS_PER_SECOND = 256_000_000_000L;

  public SocketLinkSpec over(SocketLinkSpec below) {
    return new SocketLinkSpec(
        latencyPs == null ? below.latencyPs : latencyPs,
        bitsPerSecond == null ? below.bitsPerSecond : bitsPerSecond,
        widenReadsPs == null ? below.widenReadsPs : widenReadsPs,
        widenWritesPs == null ? below.widenWritesPs : widenWritesPs);
  }

  /** After how long under load both directions are at full width. */
  public long widenedPs() {
    return Math.max(requireNonNullElse(widenReadsPs, 0L), requireNonNullElse(widenWritesPs, 0L));
  }

  long latencyOrEstimatePs() {
    return requireNonNullElse(latencyPs, USUAL_LATENCY_PS);
  }

  public long bitsPerSecondOrEstimate() {
    return requireNonNullElse(bitsPerSecond, USUAL_BITS_PER_SECOND);
  }
}

package org.hcasim.lab.workload.meter;

import org.HdrHistogram.Histogram;
import org.hcasim.core.stat.TimeSeries;
import org.jspecify.annotations.Nullable;

/**
 * What a workload's flows in one partition record together, because a copy for each flow would take
 * too much memory. It holds only whole sums, minima and maxima, so the parts add up to the same
 * figures however the hosts are partitioned.
 */
final class MeterPart {
  /** Scratch space for the times of the one message that a flow is closing. */
  final long[] momentsPs = new long[FlowMeter.MOMENTS + 1];

  final long measuredFromPs;
  final Latencies latencies;
  final TimeSeries payloadBytes;

  /** Messages that have ended in any way, including those of the warm-up. */
  long closed;

  /** When the last message fell due that met no backlog. */
  long keptUpUntilPs;

  long lastClosedPs;

  private final @Nullable Tracer tracer;

  MeterPart(long startPs, long measuredFromPs, Histogram latenciesNs, @Nullable Tracer tracer) {
    this.measuredFromPs = measuredFromPs;
    this.latencies = new Latencies(latenciesNs);
    this.payloadBytes = PayloadHistory.newSeries(startPs);
    this.lastClosedPs = startPs;
    this.tracer = tracer;
  }

  /** A meter with a series of its own leaves {@link #payloadBytes} alone. */
  PayloadMeter newPayloadMeter(@Nullable TimeSeries ownSeries) {
    return new PayloadMeter(ownSeries == null ? payloadBytes : ownSeries, measuredFromPs);
  }

  /** Records the message whose times are in {@link #momentsPs}. */
  void succeeded(FlowMeter flow, long polledPs) {
    close(polledPs);
    noteBacklog(polledPs);
    if (tracer != null) {
      tracer.draw(flow, momentsPs);
    }
    if (polledPs >= measuredFromPs) {
      latencies.add(momentsPs);
    }
  }

  /**
   * The message in {@link #momentsPs} met a backlog if it waited to be posted for longer than it
   * then took.
   */
  void noteBacklog(long endPs) {
    if (momentsPs[1] - momentsPs[0] <= endPs - momentsPs[1]) {
      keptUpUntilPs = Math.max(keptUpUntilPs, momentsPs[0]);
    }
  }

  void close(long polledPs) {
    closed++;
    lastClosedPs = Math.max(lastClosedPs, polledPs);
  }

  void include(MeterPart other) {
    latencies.include(other.latencies);
    payloadBytes.include(other.payloadBytes);
    closed += other.closed;
    keptUpUntilPs = Math.max(keptUpUntilPs, other.keptUpUntilPs);
    lastClosedPs = Math.max(lastClosedPs, other.lastClosedPs);
  }
}

package org.hcasim.lab.workload.meter;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.hcasim.core.Time;
import org.hcasim.lab.result.workload.Stage;
import org.hcasim.lab.result.workload.WorkloadResult.Latency;

/** The latencies of a workload's messages in one partition or in all, and where their time went. */
final class Latencies {
  private static final int GAPS = FlowMeter.MOMENTS;
  private static final int BATCH = 64;
  private static final int SIGNIFICANT_DIGITS = 3;

  /** A histogram is large, so all partitions share one, and each fills it in batches. */
  private final Histogram histogramNs;

  private final long[] batchNs = new long[BATCH];
  private int batched;

  /** For each gap, the sum over messages of the time from when due until its end. */
  private final long[] elapsedPs = new long[GAPS];

  /** What was moved out of those sums before they could overflow. */
  private final BigInteger[] earlierPs = new BigInteger[GAPS];

  private long minPs = Long.MAX_VALUE;
  private long minTripPs = Long.MAX_VALUE;
  private long maxPs;

  Latencies(Histogram histogramNs) {
    this.histogramNs = histogramNs;
    Arrays.fill(earlierPs, BigInteger.ZERO);
  }

  static Histogram newHistogram() {
    return new Histogram(SIGNIFICANT_DIGITS);
  }

  /** Adds a message whose moments are in order, from when it was due to when it was retired. */
  void add(long[] momentsPs) {
    long duePs = momentsPs[0];
    for (int gap = 0; gap < GAPS; gap++) {
      elapsedPs[gap] += momentsPs[gap + 1] - duePs;
    }
    if (elapsedPs[GAPS - 1] > Long.MAX_VALUE / 2) {
      Arrays.setAll(earlierPs, this::sumPs);
      Arrays.fill(elapsedPs, 0);
    }
    long latencyPs = momentsPs[GAPS] - duePs;
    minPs = Math.min(minPs, latencyPs);
    minTripPs = Math.min(minTripPs, momentsPs[FlowMeter.ACKNOWLEDGED] - duePs);
    maxPs = Math.max(maxPs, latencyPs);
    batchNs[batched++] = (latencyPs + Time.NS / 2) / Time.NS;
    if (batched == BATCH) {
      recordBatch();
    }
  }

  /** The figures below are right once every partition's latencies have been included. */
  void include(Latencies other) {
    other.recordBatch();
    Arrays.setAll(earlierPs, gap -> earlierPs[gap].add(other.sumPs(gap)));
    minPs = Math.min(minPs, other.minPs);
    minTripPs = Math.min(minTripPs, other.minTripPs);
    maxPs = Math.max(maxPs, other.maxPs);
  }

  Histogram histogramNs() {
    return histogramNs;
  }

  /**
   * The share of the mean latency by which it exceeds the least. A thread that is still filling its
   * window polls late, so the same share of the time until the ACK is used if it is greater.
   */
  double queueingShare() {
    double ofLatency = 1 - (double) minPs / Math.max(1, meanPs(GAPS - 1));
    double ofTrip = 1 - (double) minTripPs / Math.max(1, meanPs(FlowMeter.ACKNOWLEDGED - 1));
    return Math.max(0, Math.max(ofLatency, ofTrip));
  }

  /** Whether requests waited more than twice as long for their WQE fetch to start as it took. */
  boolean fetchesLag() {
    return gapPs(Gap.BEFORE_FETCH) > 2 * gapPs(Gap.WQE_FETCH);
  }

  /** Means to the picosecond. They are differences of rounded totals, so they add up exactly. */
  Map<Stage, Long> stagesPs() {
    Map<Stage, Long> stages = new EnumMap<>(Stage.class);
    for (Gap gap : Gap.values()) {
      stages.merge(gap.stage, gapPs(gap), Long::sum);
    }
    return stages;
  }

  /** With no message measured, every figure is NaN. */
  Latency latencyNs() {
    return new Latency(
        ns(minPs),
        ns(meanPs(GAPS - 1)),
        percentileNs(50),
        percentileNs(90),
        percentileNs(95),
        percentileNs(99),
        percentileNs(99.9),
        ns(maxPs));
  }

  Map<Stage, Double> stagesNs() {
    return ImmutableMap.copyOf(Maps.transformValues(stagesPs(), this::ns));
  }

  private double percentileNs(double percentile) {
    long bucketPs = histogramNs.getValueAtPercentile(percentile) * Time.NS;
    return ns(Math.min(maxPs, Math.max(minPs, bucketPs)));
  }

  private double ns(long timePs) {
    return histogramNs.getTotalCount() == 0 ? Double.NaN : Time.toNs(timePs);
  }

  @SuppressWarnings("EnumOrdinal")
  private long gapPs(Gap gap) {
    return meanPs(gap.ordinal()) - (gap.ordinal() == 0 ? 0 : meanPs(gap.ordinal() - 1));
  }

  private long meanPs(int gap) {
    return Math.round(sumPs(gap).doubleValue() / Math.max(1, histogramNs.getTotalCount()));
  }

  private BigInteger sumPs(int gap) {
    return earlierPs[gap].add(BigInteger.valueOf(elapsedPs[gap]));
  }

  private void recordBatch() {
    synchronized (histogramNs) {
      for (int i = 0; i < batched; i++) {
        histogramNs.recordValue(batchNs[i]);
      }
    }
    batched = 0;
  }
}

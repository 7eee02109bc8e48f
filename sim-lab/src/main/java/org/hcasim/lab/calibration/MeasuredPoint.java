package org.hcasim.lab.calibration;

import org.jspecify.annotations.Nullable;

/**
 * One measured row.
 *
 * @param value microseconds in a latency test, and Gb/s of payload in a bandwidth test
 */
public record MeasuredPoint(int sizeBytes, double value, @Nullable Tail tail) {
  /** perftest's 99% and 99.9% columns. */
  public record Tail(double p99Us, double p999Us) {
    /** Null unless both were given. */
    public static @Nullable Tail of(@Nullable Double p99Us, @Nullable Double p999Us) {
      return p99Us == null || p999Us == null ? null : new Tail(p99Us, p999Us);
    }
  }

  /** From this size, the link and the slot set the rate, and the CPU does not. */
  public static final int LARGE_BYTES = 64 << 10;

  /** Below this, the message rate has more significant digits than Gb/s with two decimals. */
  private static final double COARSE_GBPS = 10;

  public MeasuredPoint(int sizeBytes, double value) {
    this(sizeBytes, value, null);
  }

  /** From whichever of the two figures has more digits; null if there is neither. */
  public static @Nullable MeasuredPoint ofRate(
      int sizeBytes, @Nullable Double gbps, @Nullable Double mpps) {
    if (mpps != null && (gbps == null || (gbps < COARSE_GBPS && mpps > gbps / 1e4))) {
      return new MeasuredPoint(sizeBytes, gbpsOf(mpps, sizeBytes));
    }
    return gbps == null ? null : new MeasuredPoint(sizeBytes, gbps);
  }

  public static double gbpsOf(double mpps, int sizeBytes) {
    return mpps * sizeBytes * Byte.SIZE / 1000;
  }
}

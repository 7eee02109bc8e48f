package org.hcasim.lab.spread;

/**
 * A machine with a longer delay, which is its slot's latency plus its path's, has a slower slot:
 * {@code scale} times the delay to the power {@code exponent}. That is not followed beyond the
 * longest delay that was measured.
 */
public record DelaySplit(double scale, double exponent, double longestDelayNs) {
  private static final int ITERATIONS = 40;

  /** The slot's latency that goes with this path. */
  public double pcieNs(double pathNs) {
    double pcieNs = pcieOfDelayNs(longestDelayNs);
    for (int i = 0; i < ITERATIONS; i++) {
      pcieNs = pcieOfDelayNs(pathNs + pcieNs);
    }
    return pcieNs;
  }

  /** The path's part of a delay; the rest is the slot's. */
  public double pathNs(double delayNs) {
    return Math.max(0, delayNs - pcieOfDelayNs(delayNs));
  }

  double pcieOfDelayNs(double delayNs) {
    return scale * Math.pow(Math.min(delayNs, longestDelayNs), exponent);
  }
}

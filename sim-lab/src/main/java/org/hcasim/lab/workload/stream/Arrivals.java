package org.hcasim.lab.workload.stream;

import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ContinuousSampler;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.hcasim.core.Time;
import org.hcasim.lab.workload.spec.ArrivalSpec;

/**
 * The times at which a group of threads' messages fall due. In a backlog, that time is in the past.
 */
public final class Arrivals {
  private final long startPs;
  private final int burst;
  private final double burstGapPs;
  private final ContinuousSampler gaps;
  private double elapsedPs;
  private int takenOfBurst;

  /**
   * {@code phase} is the share of a gap by which even arrivals are shifted, to spread threads.
   * Bursts are not shifted.
   */
  public Arrivals(
      ArrivalSpec spec,
      double messagesPerSecond,
      long startPs,
      double phase,
      UniformRandomProvider random) {
    boolean poisson = spec.process() == ArrivalSpec.Spacing.POISSON;
    this.startPs = startPs;
    this.burst = spec.burst();
    this.burstGapPs = burst * (Time.S / messagesPerSecond);
    this.gaps = poisson ? ZigguratSampler.Exponential.of(random) : () -> 1;
    this.elapsedPs = burstGapPs * (poisson ? gaps.sample() : burst > 1 ? 0 : phase);
  }

  public long duePs() {
    return startPs + Time.round(Math.min(elapsedPs, Time.NEVER / 2.0));
  }

  public void advance() {
    if (++takenOfBurst == burst) {
      takenOfBurst = 0;
      elapsedPs += burstGapPs * gaps.sample();
    }
  }
}

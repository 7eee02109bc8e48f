package org.hcasim.hca.host;

import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.core.source64.SplitMix64;
import org.hcasim.core.RandomStreams;
import org.hcasim.core.Time;

/**
 * One host's noise and stalls. Each is a function of the seed and the time alone, so it needs no
 * events, and does not depend on what else the host is doing.
 */
public final class Jitter {
  /** Stalls are drawn for one period at a time, which holds this many on average. */
  private static final int STALLS_IN_PERIOD = 64;

  private final JitterSpec spec;
  private final long noiseSeed;
  private final long stallSeed;
  private final long periodPs;
  private SplitMix64 stalls = new SplitMix64(0L);
  private long periodEndPs;
  private long stallStartPs;
  private long stallEndPs;
  private long countedUntilPs;
  private long heldPs;

  public Jitter(JitterSpec spec, RandomStreams random, String hostName) {
    UniformRandomProvider seeds = random.stream("jitter of " + hostName);
    this.spec = spec;
    this.noiseSeed = seeds.nextLong();
    this.stallSeed = seeds.nextLong();
    this.periodPs = STALLS_IN_PERIOD * (spec.stallIntervalPs() + spec.stallPs());
  }

  /** How much later a thread sees what happened at {@code nowPs}. */
  public long noisePs(long nowPs) {
    long drawnPs = exponentialPs(new SplitMix64(noiseSeed + nowPs), spec.noisePs());
    heldPs += drawnPs;
    return drawnPs;
  }

  /** The end of the stall that the host is in, or else {@code nowPs}. Times must not go back. */
  public long resumePs(long nowPs) {
    if (spec.stallPs() == 0) {
      return nowPs;
    }
    if (nowPs >= periodEndPs) {
      long period = nowPs / periodPs;
      stalls = new SplitMix64(stallSeed + period);
      stallEndPs = period * periodPs;
      periodEndPs = stallEndPs + periodPs;
    }
    while (stallEndPs <= nowPs) {
      stallStartPs = stallEndPs + exponentialPs(stalls, spec.stallIntervalPs());
      stallEndPs = Math.min(periodEndPs, stallStartPs + exponentialPs(stalls, spec.stallPs()));
    }
    if (nowPs < stallStartPs) {
      return nowPs;
    }
    heldPs += stallEndPs - Math.max(nowPs, countedUntilPs);
    countedUntilPs = stallEndPs;
    return stallEndPs;
  }

  /** The time for which noise and stalls have held up a thread or a DMA. */
  public long heldPs() {
    return heldPs;
  }

  private static long exponentialPs(UniformRandomProvider random, long meanPs) {
    return Time.round(-meanPs * StrictMath.log(1 - random.nextDouble()));
  }
}

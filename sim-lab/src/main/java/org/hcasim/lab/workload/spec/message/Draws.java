package org.hcasim.lab.workload.spec.message;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.DiscreteSampler;
import org.apache.commons.rng.sampling.distribution.GuideTableDiscreteSampler;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.jspecify.annotations.Nullable;

/** Samplers for the keys that take shares or a distribution. A single value draws nothing. */
public final class Draws {
  private Draws() {}

  /** The index of one of the shares. */
  public static DiscreteSampler byShare(Collection<Double> shares, UniformRandomProvider random) {
    return shares.size() == 1
        ? () -> 0
        : GuideTableDiscreteSampler.of(random, Doubles.toArray(shares));
  }

  public static LongSupplier bytes(Sizes sizes, UniformRandomProvider random) {
    Sizes.Distribution of = sizes.distribution();
    return of == null
        ? listed(sizes.shares(), random)
        : drawn(of.shape(), of.minBytes(), of.maxBytes(), of.meanBytes(), of.sigma(), random);
  }

  public static LongSupplier timesPs(WorkTime times, UniformRandomProvider random) {
    WorkTime.TimeDistribution of = times.distribution();
    return of == null
        ? listed(times.shares(), random)
        : drawn(of.shape(), of.minPs(), of.maxPs(), of.meanPs(), of.sigma(), random);
  }

  private static LongSupplier listed(Map<Long, Double> shares, UniformRandomProvider random) {
    long[] amounts = Longs.toArray(shares.keySet());
    DiscreteSampler index = byShare(shares.values(), random);
    return () -> amounts[index.sample()];
  }

  private static LongSupplier drawn(
      Sizes.Shape shape,
      long min,
      long max,
      @Nullable Long givenMean,
      @Nullable Double givenSigma,
      UniformRandomProvider random) {
    double mean = (double) Objects.requireNonNullElse(givenMean, 0L);
    double sigma = Objects.requireNonNullElse(givenSigma, 0.0);
    ZigguratSampler.Exponential exponential = ZigguratSampler.Exponential.of(random);
    ZigguratSampler.NormalizedGaussian normal = ZigguratSampler.NormalizedGaussian.of(random);
    DoubleSupplier draw =
        switch (shape) {
          case UNIFORM -> () -> (double) random.nextLong(min, max + 1);
          case LOG_UNIFORM -> () -> min * StrictMath.pow((double) max / min, random.nextDouble());
          case EXPONENTIAL -> () -> mean * exponential.sample();
          case LOGNORMAL -> () -> mean * StrictMath.exp(sigma * (normal.sample() - sigma / 2));
        };
    return () -> Longs.constrainToRange(Math.round(draw.getAsDouble()), min, max);
  }
}

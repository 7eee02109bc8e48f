package org.hcasim.lab.workload.spec.message;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSortedMap;
import org.hcasim.core.Time;
import org.hcasim.core.param.CustomSyntax;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/**
 * A time that stands for work: one time, several with their shares, or a distribution.
 *
 * @param shares empty for a distribution
 */
public record WorkTime(
    ImmutableSortedMap<Long, Double> shares, @Nullable TimeDistribution distribution)
    implements CustomSyntax {
  private static final long MAX_PS = 60 * Time.S;

  /** Times drawn at random. A draw outside the bounds counts as the nearer bound. */
  public record TimeDistribution(
      @Param(key = "distribution", byDefault = "uniform", doc = "How times are drawn.")
          Sizes.Shape shape,
      @Param(key = "min", unit = Unit.TIME, byDefault = "0ns", max = "60s", doc = "The least time.")
          long minPs,
      @Param(key = "max", unit = Unit.TIME, max = "60s", doc = "The greatest time.") long maxPs,
      @Param(
              key = "mean",
              unit = Unit.TIME,
              min = "1ps",
              max = "60s",
              doc = "The mean of exponential or lognormal, before the bounds are applied.")
          @Nullable Long meanPs,
      @Param(
              key = "sigma",
              min = "0.001",
              max = "10",
              doc = "For lognormal, the standard deviation of the time's natural logarithm.")
          @Nullable Double sigma) {
    public TimeDistribution {
      shape.check(minPs, maxPs, meanPs, sigma, "above 0");
    }
  }

  public static WorkTime read(Input input) {
    if (!input.isObject()) {
      return new WorkTime(ImmutableSortedMap.of(timePs(input), 1.0), null);
    }
    return Weights.namesKeys(input)
        ? new WorkTime(ImmutableSortedMap.of(), Params.bindKeys(TimeDistribution.class, input))
        : new WorkTime(
            Weights.byAmount(input, WorkTime::timePs, "time", "{\"1us\": 9, \"100us\": 1}"), null);
  }

  public long minPs() {
    return distribution != null ? distribution.minPs() : shares.firstKey();
  }

  public long maxPs() {
    return distribution != null ? distribution.maxPs() : shares.lastKey();
  }

  public boolean varies() {
    return minPs() != maxPs();
  }

  /** About the mean: a distribution's own, or the middle of its bounds if it has none. */
  public double typicalPs() {
    if (distribution != null) {
      return (double) requireNonNullElse(distribution.meanPs(), (minPs() + maxPs()) / 2);
    }
    double total = shares.values().stream().mapToDouble(Double::doubleValue).sum();
    return shares.entrySet().stream().mapToDouble(each -> each.getKey() * each.getValue()).sum()
        / total;
  }

  @Override
  public JsonNode toJson() {
    return distribution != null
        ? Params.keysToJson(distribution)
        : Weights.toJson(shares, Unit.TIME);
  }

  private static long timePs(Input input) {
    return Params.wholeAmount(input, Unit.TIME, 0, MAX_PS);
  }
}

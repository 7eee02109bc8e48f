package org.hcasim.lab.workload.spec.message;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSortedMap;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.CustomSyntax;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Params;
import org.hcasim.core.param.Unit;
import org.jspecify.annotations.Nullable;

/**
 * The sizes of messages: one size, several with their shares, or a distribution.
 *
 * @param shares empty for a distribution
 */
public record Sizes(ImmutableSortedMap<Long, Double> shares, @Nullable Distribution distribution)
    implements CustomSyntax {
  /** The longest message that RDMA carries. */
  public static final long MAX_BYTES = 1L << 31;

  /** The form of a distribution. */
  public enum Shape {
    UNIFORM,
    LOG_UNIFORM,
    EXPONENTIAL,
    LOGNORMAL;

    /** Refuses keys that do not fit this form. {@code positive} says "above 0" in their unit. */
    void check(long min, long max, @Nullable Long mean, @Nullable Double sigma, String positive) {
      boolean hasMean = this == Shape.EXPONENTIAL || this == Shape.LOGNORMAL;
      BadKeyException.check(min <= max, "min", "must not be above max");
      BadKeyException.check(
          hasMean == (mean != null),
          "mean",
          "exponential and lognormal need a mean, and the others take none");
      BadKeyException.check(
          (this == Shape.LOGNORMAL) == (sigma != null),
          "sigma",
          "lognormal needs a sigma, and the others take none");
      BadKeyException.check(
          this != Shape.LOG_UNIFORM || min > 0, "min", "must be " + positive + " for log_uniform");
    }
  }

  /** Sizes drawn at random. A draw outside the bounds counts as the nearer bound. */
  public record Distribution(
      @Param(key = "distribution", byDefault = "uniform", doc = "How sizes are drawn.") Shape shape,
      @Param(key = "min", unit = Unit.SIZE, byDefault = "1", max = "2GiB", doc = "The least size.")
          long minBytes,
      @Param(key = "max", unit = Unit.SIZE, max = "2GiB", doc = "The greatest size.") long maxBytes,
      @Param(
              key = "mean",
              unit = Unit.SIZE,
              min = "1",
              max = "2GiB",
              doc = "The mean of exponential or lognormal, before the bounds are applied.")
          @Nullable Long meanBytes,
      @Param(
              key = "sigma",
              min = "0.001",
              max = "10",
              doc = "For lognormal, the standard deviation of the size's natural logarithm.")
          @Nullable Double sigma) {
    public Distribution {
      shape.check(minBytes, maxBytes, meanBytes, sigma, "at least 1");
    }
  }

  public static Sizes of(long bytes) {
    return new Sizes(ImmutableSortedMap.of(bytes, 1.0), null);
  }

  public static Sizes read(Input input) {
    if (!input.isObject()) {
      return of(bytes(input));
    }
    return Weights.namesKeys(input)
        ? new Sizes(ImmutableSortedMap.of(), Params.bindKeys(Distribution.class, input))
        : new Sizes(
            Weights.byAmount(input, Sizes::bytes, "size", "{\"64\": 9, \"1MiB\": 1}"), null);
  }

  public long minBytes() {
    return distribution != null ? distribution.minBytes() : shares.firstKey();
  }

  public long maxBytes() {
    return distribution != null ? distribution.maxBytes() : shares.lastKey();
  }

  @Override
  public JsonNode toJson() {
    return distribution != null
        ? Params.keysToJson(distribution)
        : Weights.toJson(shares, Unit.SIZE);
  }

  private static long bytes(Input input) {
    return Params.wholeAmount(input, Unit.SIZE, 0, MAX_BYTES);
  }
}

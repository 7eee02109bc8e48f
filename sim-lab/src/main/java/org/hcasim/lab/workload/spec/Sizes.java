package org.hcasim.lab.workload.spec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import java.util.TreeMap;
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
    LOGNORMAL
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
      boolean hasMean = shape == Shape.EXPONENTIAL || shape == Shape.LOGNORMAL;
      BadKeyException.check(minBytes <= maxBytes, "min", "must not be above max");
      BadKeyException.check(
          hasMean == (meanBytes != null),
          "mean",
          "exponential and lognormal need a mean, and the others take none");
      BadKeyException.check(
          (shape == Shape.LOGNORMAL) == (sigma != null),
          "sigma",
          "lognormal needs a sigma, and the others take none");
      BadKeyException.check(
          shape != Shape.LOG_UNIFORM || minBytes > 0, "min", "must be at least 1 for log_uniform");
    }
  }

  public static Sizes of(long bytes) {
    return new Sizes(ImmutableSortedMap.of(bytes, 1.0), null);
  }

  public static Sizes read(Input input) {
    if (!input.isObject()) {
      return of(bytes(input));
    }
    if (input.members().keySet().stream().anyMatch(key -> key.matches("\\s*\\p{Alpha}.*"))) {
      return new Sizes(ImmutableSortedMap.of(), Params.bindKeys(Distribution.class, input));
    }
    TreeMap<Long, Double> shares = new TreeMap<>();
    for (Map.Entry<String, Input> entry : input.members().entrySet()) {
      Input share = entry.getValue();
      long bytes = bytes(share.replacedBy(JsonNodeFactory.instance.textNode(entry.getKey())));
      double weight = share.isNull() ? 0 : Weights.read(share);
      if (weight > 0 && shares.put(bytes, weight) != null) {
        throw share.error("this size is listed twice; keep one");
      }
    }
    if (shares.isEmpty()) {
      throw input.error("give at least one size a share above 0, as in {\"64\": 9, \"1MiB\": 1}");
    }
    return shares.size() == 1
        ? of(shares.firstKey())
        : new Sizes(ImmutableSortedMap.copyOf(shares), null);
  }

  public long minBytes() {
    return distribution != null ? distribution.minBytes() : shares.firstKey();
  }

  public long maxBytes() {
    return distribution != null ? distribution.maxBytes() : shares.lastKey();
  }

  @Override
  public JsonNode toJson() {
    if (distribution != null) {
      return Params.keysToJson(distribution);
    }
    if (shares.size() == 1) {
      return Params.toJson(maxBytes(), Unit.SIZE);
    }
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    shares.forEach((bytes, share) -> object.put(Unit.SIZE.format(bytes), share));
    return object;
  }

  private static long bytes(Input input) {
    return Params.wholeAmount(input, Unit.SIZE, 0, MAX_BYTES);
  }
}

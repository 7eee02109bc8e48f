package org.hcasim.lab.study.sweep;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;
import org.hcasim.core.param.Unit;

/**
 * A mean over seeds, which is NaN if no run gave a number.
 *
 * @param halfWidth of Student's 95% confidence interval; NaN with fewer than two samples
 */
public record Estimate(double mean, double halfWidth) {
  private static final MathContext DIGITS = new MathContext(9);

  /** The mean and the half width for a CSV file; one that is not known is empty. */
  List<String> cells() {
    return Stream.of(mean, halfWidth)
        .map(n -> Double.isNaN(n) ? "" : Unit.NONE.format(BigDecimal.valueOf(n).round(DIGITS)))
        .toList();
  }

  /** Makes estimates, and remembers the quantiles, each of which takes a numerical search. */
  static final class Estimator {
    private final Map<Integer, Double> quantiles = new HashMap<>();

    /** Samples that are NaN are left out. */
    Estimate of(double... samples) {
      double[] known = Arrays.stream(samples).filter(Double::isFinite).toArray();
      int n = known.length;
      if (n < 2) {
        return new Estimate(n == 0 ? Double.NaN : known[0], Double.NaN);
      }
      double t =
          quantiles.computeIfAbsent(
              n - 1, freedom -> new TDistribution(freedom).inverseCumulativeProbability(0.975));
      return new Estimate(StatUtils.mean(known), t * Math.sqrt(StatUtils.variance(known) / n));
    }
  }
}

package org.hcasim.lab.study.tune;

import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.result.Expectation;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.Row;

/**
 * A bound on a number of the result, such as {@code workloads.bulk.gbps>=95%}.
 *
 * @param bound in the metric's unit or, if relative, a fraction of the best value seen
 */
public record Requirement(
    Metric metric, boolean atLeast, boolean strict, double bound, boolean relative) {
  private static final Pattern FORM = Pattern.compile("(?s)(.*[^<>=\\s])\\s*([<>])(=?)([^<>=]+)");

  public static Requirement parse(String typed) {
    String text = typed.strip();
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new BadInputException(
          "--require takes 'PATH>=X' or 'PATH<=X', in quotes so that the shell keeps it whole, not "
              + Names.quote(typed));
    }
    return BadInputException.at("--require " + Names.quote(text), () -> of(parts));
  }

  private static Requirement of(Matcher parts) {
    Metric metric = new Metric(parts.group(1));
    boolean atLeast = parts.group(2).equals(">");
    String amount = parts.group(4).strip();
    boolean relative = amount.endsWith("%");
    double bound = Expectation.amount(metric.path(), amount).doubleValue();
    if (!Double.isFinite(bound)) {
      throw new BadInputException("the number is out of range");
    }
    if (relative && (atLeast ? bound > 1 : bound < 1)) {
      throw new BadInputException(
          "nothing beats the best seen, which is 100%; write >=95% for near the highest, or"
              + " <=110% for near the lowest");
    }
    return new Requirement(metric, atLeast, parts.group(3).isEmpty(), bound, relative);
  }

  /** The value, signed so that more is better. */
  double merit(Row row) {
    return atLeast ? row.number(metric) : -row.number(metric);
  }

  /** The value to reach, given the runs that completed; NaN if it is relative to none. */
  double threshold(Collection<Row> completed) {
    if (!relative) {
      return bound;
    }
    double best =
        completed.stream()
            .mapToDouble(this::merit)
            .filter(Double::isFinite)
            .max()
            .orElse(Double.NaN);
    return bound * (atLeast ? best : -best);
  }

  /** 0 if the row meets the threshold, and else by what fraction of it the row misses. */
  double shortfall(Row row, double threshold) {
    double miss = (atLeast ? threshold : -threshold) - merit(row);
    if (Double.isNaN(miss)) {
      return Double.POSITIVE_INFINITY;
    }
    if (miss < 0 || (miss == 0 && !strict)) {
      return 0;
    }
    return Math.max(Double.MIN_NORMAL, threshold == 0 ? miss : miss / Math.abs(threshold));
  }
}

package org.hcasim.lab.study;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.hcasim.core.param.KeyPath;
import org.hcasim.lab.result.Numbers;

/** A number of a result, whose unit follows from its path. */
public record Metric(String path) {
  public static Metric of(String workload, String field) {
    return new Metric("workloads." + workload + "." + field);
  }

  /** The unit of the number as it is stored; empty for a count. */
  public String unit() {
    List<String> steps = KeyPath.steps(path);
    // The second step is a name that the user chose, unless the path ends there.
    for (int i = steps.size() - 1; i >= (steps.size() > 2 ? 2 : 0); i--) {
      String step = steps.get(i);
      if (step.endsWith("_ns")) {
        return "ns";
      } else if (step.endsWith("gbps")) {
        return "Gb/s";
      } else if (step.endsWith("mpps")) {
        return "Mpps";
      } else if (step.endsWith("bytes")) {
        return "B";
      }
    }
    return "";
  }

  /** Whether more is better, as for a rate; of times, sizes and counts, less is. */
  public boolean higherIsBetter() {
    return unit().equals("Gb/s") || unit().equals("Mpps") || path.endsWith("fairness");
  }

  /** The workload that the path lies under, or else the first. */
  public String workloadAmong(Collection<String> names) {
    Stream<String> owners = names.stream().filter(name -> path.startsWith(of(name, "").path()));
    return Stream.concat(owners, names.stream()).findFirst().orElse("");
  }

  /** The number at this path below {@code tree}, or NaN. */
  public double in(JsonNode tree) {
    JsonNode node = tree;
    for (String step : KeyPath.steps(path)) {
      node = node.path(step);
    }
    return node.asDouble(Double.NaN);
  }

  /** The path without {@code workloads.}. */
  public String label() {
    return path.replaceFirst("^workloads\\.", "");
  }

  /** The value with its unit, a time in the unit that suits it; a dash for NaN. */
  public String format(double value) {
    if (!Double.isFinite(value)) {
      return "-";
    }
    return unit().equals("ns")
        ? Numbers.nanoseconds(value)
        : (digits(value) + " " + unit()).strip();
  }

  /** Four significant digits, or all that are before the point. */
  public static String digits(double value) {
    if (!Double.isFinite(value)) {
      return "-";
    }
    return Math.abs(value) >= 1000 ? Numbers.count(Math.round(value)) : Numbers.number(value);
  }

  /** A fraction as a percentage, with one decimal unless it is tiny. */
  public static String percent(double fraction) {
    BigDecimal exact = BigDecimal.valueOf(100 * fraction);
    BigDecimal rounded =
        Math.abs(fraction) < 0.001
            ? exact.round(new MathContext(1))
            : exact.setScale(1, RoundingMode.HALF_UP);
    return rounded.stripTrailingZeros().toPlainString() + "%";
  }

  /** The relative change, such as {@code +12.5%}; empty where there is none to give. */
  public static String change(double from, double to) {
    double fraction = (to - from) / Math.abs(from);
    return Double.isFinite(fraction) ? (fraction > 0 ? "+" : "") + percent(fraction) : "";
  }

  /** A unit of time, and how many nanoseconds it has. */
  public record TimeUnit(String name, double ns) {
    /** The largest of which a time has at least one. */
    public static TimeUnit suiting(double ns) {
      double size = Math.abs(ns);
      if (size >= 1e6) {
        return size >= 1e9 ? new TimeUnit("s", 1e9) : new TimeUnit("ms", 1e6);
      }
      return size >= 1e3 ? new TimeUnit("us", 1e3) : new TimeUnit("ns", 1);
    }
  }
}

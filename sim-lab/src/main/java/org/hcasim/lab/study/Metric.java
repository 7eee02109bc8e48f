package org.hcasim.lab.study;

import java.util.Collection;
import java.util.List;
import org.hcasim.core.Format;
import org.hcasim.core.param.KeyPath;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.Stat.Better;
import org.hcasim.core.stat.StatField;
import org.hcasim.core.stat.StatUnit;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.ResultSchema;

/** A number of a result. Its unit and direction are those of its declaration. */
public record Metric(String path) {
  /** A field of a workload, which must be declared. */
  public static Metric of(String workload, String field) {
    ResultSchema.declared("workloads.*." + field);
    return new Metric("workloads." + workload + "." + field);
  }

  /** None for a path that is not declared, such as one below {@code scenario}. */
  public StatUnit unit() {
    StatField field = ResultSchema.find(path);
    return field == null ? StatUnit.NONE : field.unit();
  }

  /** False also for a number whose declaration gives no direction. */
  public boolean higherIsBetter() {
    StatField field = ResultSchema.find(path);
    return field != null && field.better() == Better.HIGHER;
  }

  /** The workload that the path lies under, or else the first. */
  public String workloadAmong(Collection<String> names) {
    List<String> steps = KeyPath.steps(path);
    String owner = KeyPath.covers("workloads.*", path) ? Names.match(steps.get(1), names) : null;
    return owner != null ? owner : names.stream().findFirst().orElse("");
  }

  /** Its value, or NaN if this run has none. */
  public double in(Result result) {
    return result.find(path) == null ? Double.NaN : result.number(path);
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
    return unit() == StatUnit.NS
        ? Format.nanoseconds(value)
        : (Format.digits(value) + " " + unit().symbol()).strip();
  }
}

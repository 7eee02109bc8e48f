package org.hcasim.lab.study.advise;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.KeyPath;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.Stat.Better;
import org.hcasim.core.stat.StatField;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.ResultSchema;
import org.hcasim.lab.result.workload.CollectiveResult;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.study.Metric;
import org.jspecify.annotations.Nullable;

/**
 * The number that advice should improve.
 *
 * @param workload the workload whose evidence gives the candidates
 * @param isLowered whether less of it is better, as of a latency
 */
public record Aim(Metric metric, String workload, boolean isLowered) {
  /** A smaller difference can come from the run's start and end alone. */
  public static final double LEAST_GAIN = 0.01;

  /** The first workload's throughput, or its message rate if its messages are empty. */
  static Aim byDefault(Result base) {
    Map.Entry<String, WorkloadResult> first =
        base.fields().workloads().entrySet().iterator().next();
    boolean empty = first.getValue().bytes() == 0 && first.getValue().messages() > 0;
    return new Aim(Metric.of(first.getKey(), empty ? "mpps" : "gbps"), first.getKey(), false);
  }

  /**
   * Refuses a path that can name no number of this scenario's result. More of a number that a
   * program printed is better, unless {@code minimize} says otherwise.
   */
  static Aim of(String path, boolean minimize, Scenario scenario) {
    String option = (minimize ? "--minimize " : "--goal ") + Names.quote(path);
    Set<String> workloads = scenario.spec().workloads().keySet();
    StatField field;
    try {
      ResultSchema schema = ResultSchema.of(workloads, scenario.spec().hosts().keySet());
      schema.checkNumber(path);
      field = schema.field(path);
    } catch (BadInputException wrong) {
      throw new BadInputException(option + ": " + wrong.getMessage(), wrong);
    }
    if (field.better() != Better.HIGHER && field.better() != Better.LOWER && !isPrinted(path)) {
      throw new BadInputException(
          option
              + ": neither more nor less of it is better; give a rate or a time, such as workloads.NAME.latency_ns.p99");
    }
    if (minimize && field.better() == Better.HIGHER) {
      throw new BadInputException(option + ": more of it is better; give it as --goal");
    }
    Metric metric = new Metric(path);
    return new Aim(
        metric, metric.workloadAmong(workloads), minimize || field.better() == Better.LOWER);
  }

  /** Whether it is one of a real program's {@code metrics}, whose meaning only the user knows. */
  public boolean isPrinted() {
    return isPrinted(metric.path());
  }

  /** Whether it is of a collective's single messages, which another algorithm would only change. */
  public boolean missesCollective(Result result) {
    return collectiveIn(result) != null && !KeyPath.covers("workloads.*.collective", metric.path());
  }

  /** Null if its workload is no collective. */
  @Nullable CollectiveResult collectiveIn(Result result) {
    WorkloadResult measured = result.fields().workloads().get(workload);
    return measured == null ? null : measured.extras().collective();
  }

  private static boolean isPrinted(String path) {
    List<String> steps = KeyPath.steps(path);
    return steps.size() == 4 && steps.get(2).equals("metrics");
  }

  /** A run that completes gains on one that failed or stalled, whatever their figures. */
  boolean gains(Attempt after, Attempt before) {
    if (after.result() == null || Double.isNaN(after.value())) {
      return false;
    }
    Outcome was = before.ran().outcome();
    Outcome is = after.ran().outcome();
    if (is != Outcome.COMPLETED && (is != Outcome.TIME_LIMIT || was != is)) {
      return false;
    }
    double gained = isLowered() ? before.value() - after.value() : after.value() - before.value();
    return was == Outcome.FAILED
        || was == Outcome.STALLED
        || gained > LEAST_GAIN * Math.abs(before.value());
  }

  /** Best first. Of two that tie, the one that is easier to make comes first. */
  Comparator<Attempt> ranking() {
    Comparator<Attempt> rising = Comparator.comparingDouble(Attempt::value);
    return (isLowered() ? rising : rising.reversed())
        .thenComparing(each -> each.remedy().kind())
        .thenComparing(each -> each.set().size());
  }
}

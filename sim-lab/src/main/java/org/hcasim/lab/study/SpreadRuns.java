package org.hcasim.lab.study;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hcasim.core.param.Names;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.workload.RangeResult;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.spread.HostSpread;
import org.hcasim.lab.spread.Interval;
import org.hcasim.lab.spread.Machines;
import org.jspecify.annotations.Nullable;

/** A scenario's result, and its results on the quick and on the slow host. */
public record SpreadRuns(HostSpread spread, Result given, List<Result> ends) {
  private static final MathContext DIGITS = new MathContext(4);

  public static SpreadRuns of(Scenario scenario, Result given, Function<Scenario, Result> run) {
    HostSpread spread = HostSpread.of(Machines.published());
    return new SpreadRuns(
        spread,
        given,
        Stream.of(HostSpread.End.values())
            .map(end -> run.apply(spread.at(end, scenario)))
            .toList());
  }

  /** The given result, with a range for each workload that has figures in all three runs. */
  public Result withRanges(Consumer<String> notices) {
    ends.stream()
        .map(Result::outcome)
        .distinct()
        .filter(outcome -> outcome != given.outcome())
        .forEach(
            outcome ->
                notices.accept(
                    "on a host at one end of the range, the outcome is "
                        + Names.of(outcome)
                        + "."));
    Map<String, WorkloadResult> workloads = new LinkedHashMap<>(given.fields().workloads());
    workloads.replaceAll((name, workload) -> withRange(name, workload, notices));
    return given.withWorkloads(workloads);
  }

  private WorkloadResult withRange(String name, WorkloadResult workload, Consumer<String> notices) {
    double[] gbps = values(Metric.of(name, "gbps"));
    double[] mpps = values(Metric.of(name, "mpps"));
    double[] medianNs = values(Metric.of(name, "latency_ns.p50"));
    if (!Stream.of(gbps, mpps, medianNs)
        .flatMapToDouble(Arrays::stream)
        .allMatch(Double::isFinite)) {
      notices.accept(Names.printable(name) + " has no range, since a run measured no message.");
      return workload;
    }
    return workload.with(
        new RangeResult(
            pair(spread.ofRate(gbps)),
            pair(spread.ofRate(mpps)),
            new RangeResult.LatencyRange(pair(spread.ofLatency(medianNs))),
            ifMeasured(Metric.of(name, "collective.busbw_gbps"), spread::ofRate),
            ifMeasured(Metric.of(name, "schedule.finish_ns"), spread::ofLatency)));
  }

  private @Nullable List<Double> ifMeasured(Metric metric, Function<double[], Interval> range) {
    double[] values = values(metric);
    return Arrays.stream(values).allMatch(Double::isFinite) ? pair(range.apply(values)) : null;
  }

  /** As given, on the quick host and on the slow one. */
  public double[] values(Metric metric) {
    return Stream.concat(Stream.of(given), ends.stream()).mapToDouble(metric::in).toArray();
  }

  public boolean allCompleted() {
    return given.outcome() == Outcome.COMPLETED
        && ends.stream().allMatch(end -> end.outcome() == Outcome.COMPLETED);
  }

  private static List<Double> pair(Interval range) {
    return Stream.of(range.low(), range.high())
        .map(end -> new BigDecimal(end, DIGITS).doubleValue())
        .toList();
  }
}

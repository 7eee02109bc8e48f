package org.hcasim.lab.perftest.output;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.measure.BandwidthRow;
import org.hcasim.lab.perftest.measure.PerftestRow;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;

/**
 * The reason for one row. perftest's loops have no meters, so the {@link NearestScenario} is run.
 */
public final class Explanation {
  private static final String WORKLOAD = "test";
  private static final int NAMED_STAGES = 4;

  /** A scenario whose rate is further than this from the row's has another limit. */
  private static final double NEAR = 0.1;

  private Explanation() {}

  public static String of(Perftest test, PerftestRow row) {
    Perftest one = test.with(test.command().without(Flag.ALL).with(Flag.SIZE, row.sizeBytes()));
    Result result =
        Runner.run(
            ScenarioSource.of(NearestScenario.of(one), "the nearest scenario", Path.of(""))
                .check());
    return "at %s B the nearest scenario %s"
        .formatted(
            row.sizeBytes(),
            result
                .fields()
                .reason()
                .map(reason -> "does not complete: " + reason)
                .orElseGet(
                    () -> row instanceof BandwidthRow rate ? limit(result, rate) : stages(result)));
  }

  private static String limit(Result result, BandwidthRow row) {
    double gbps =
        result.fields().workloads().keySet().stream()
            .mapToDouble(name -> result.number("workloads." + name + ".gbps"))
            .sum();
    String bottleneck = "workloads." + WORKLOAD + ".bottleneck.";
    return "reaches "
        + Format.digits(gbps)
        + " Gb/s"
        + (Math.abs(gbps / row.gbps() - 1) > NEAR
            ? ", too far from the row to explain it; the description that --emit-scenario writes says how they differ"
            : "; bottleneck %s: %s"
                .formatted(
                    result.at(bottleneck + "resource").asText(),
                    result.at(bottleneck + "explanation").asText()));
  }

  private static String stages(Result result) {
    return "takes %s from a post to its completion; the longest stages are %s"
        .formatted(
            Format.nanoseconds(result.number("workloads." + WORKLOAD + ".latency_ns.mean")),
            Format.listed(
                requireNonNull(result.fields().workloads().get(WORKLOAD))
                    .stagesNs()
                    .entrySet()
                    .stream()
                    .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                    .limit(NAMED_STAGES)
                    .map(
                        each -> Names.of(each.getKey()) + " " + Format.nanoseconds(each.getValue()))
                    .toList()));
  }
}

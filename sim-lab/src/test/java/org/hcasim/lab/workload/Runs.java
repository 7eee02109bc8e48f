package org.hcasim.lab.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.List;
import org.hcasim.lab.Checkout;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;

/**
 * Short ways to run a scenario with some keys set. A key that starts with a dot is the first
 * workload's.
 */
public final class Runs {
  public static final Path SCENARIOS = Checkout.path("scenarios");

  private static final String TWO_HOSTS =
      """
      {"hosts": {"a": {"adapter": "connectx-6"}, "b": {"adapter": "connectx-6"}},
       "fabric": {"layer": "roce", "rate": "100Gbps"},
       "workloads": {"w": {"from": "a", "to": "b", "messages_per_qp": 200}}}
      """;

  private Runs() {}

  /** 200 writes from host a to host b, unless the settings say otherwise. */
  public static Result run(String... settings) {
    return run(ScenarioSource.parse(TWO_HOSTS), settings);
  }

  public static Result run(ScenarioSource source, String... settings) {
    return Runner.run(with(source, List.of(settings)).check());
  }

  public static ScenarioSource source(List<String> settings) {
    return with(ScenarioSource.parse(TWO_HOSTS), settings);
  }

  public static ScenarioSource example(String name) {
    return ScenarioSource.read(SCENARIOS.resolve(name + ".json"));
  }

  public static Result shipped(String name, String... settings) {
    return run(example(name), settings);
  }

  /** A number of the first workload's. */
  public static double number(Result result, String path) {
    return result.number(firstWorkload(result) + path);
  }

  public static String text(Result result, String path) {
    return result.at(firstWorkload(result) + path).asText();
  }

  public static List<String> findings(Result result, String kind) {
    return Streams.stream(result.json().required("findings"))
        .filter(finding -> finding.path("kind").asText().equals(kind))
        .map(finding -> finding.path("text").asText())
        .toList();
  }

  public static double sum(JsonNode numbers) {
    return Streams.stream(numbers).mapToDouble(JsonNode::asDouble).sum();
  }

  private static String firstWorkload(Result result) {
    return "workloads." + result.json().path("workloads").fieldNames().next() + ".";
  }

  private static ScenarioSource with(ScenarioSource source, List<String> settings) {
    String first = source.input().require("workloads").members().keySet().iterator().next();
    return source.withAll(
        settings.stream()
            .map(each -> each.startsWith(".") ? "workloads." + first + each : each)
            .toList());
  }
}

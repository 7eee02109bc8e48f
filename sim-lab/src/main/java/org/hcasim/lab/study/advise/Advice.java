package org.hcasim.lab.study.advise;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import java.util.List;
import java.util.Optional;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Names;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Bottleneck;
import org.hcasim.lab.verdict.Remedy.Kind;

/**
 * What trying the remedies showed.
 *
 * @param base the scenario as it stands
 * @param changes the single changes that gained, best first
 * @param steps the best change, and then each that gained most on top of those before it
 * @param others the single changes that did not gain
 * @param runs how many scenarios were tried, the user's own included
 * @param cutShort whether more might have been gained with more runs
 */
public record Advice(
    Aim aim,
    Attempt base,
    List<Attempt> changes,
    List<Attempt> steps,
    List<Attempt> others,
    int runs,
    boolean cutShort) {
  private static final int FORMAT = 1;

  /** What got worse, compared with the scenario as it stands. */
  public List<Cost> costs(Attempt attempt) {
    return Cost.between(base.ran(), attempt.ran(), aim);
  }

  /** What limits the goal's workload in this run. */
  public Optional<Bottleneck> limit(Attempt attempt) {
    return Optional.ofNullable(attempt.ran().fields().workloads().get(aim.workload()))
        .map(WorkloadResult::bottleneck);
  }

  public ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("format", FORMAT).put("goal", aim.metric().path());
    json.put("base", base.value());
    json.put("outcome", Names.of(base.ran().outcome()));
    limit(base).ifPresent(limit -> json.put("bottleneck", Names.of(limit.resource())));
    json.putArray("changes")
        .addAll(changes.stream().map(each -> gain(each, each.remedy().kind())).toList());
    ArrayNode path = json.putArray("steps");
    Kind hardest = Kind.SOFTWARE;
    for (Attempt step : steps) {
      hardest = Comparators.max(hardest, step.remedy().kind());
      path.add(gain(step, hardest));
    }
    ArrayNode rest = json.putArray("no_gain");
    for (Attempt other : others) {
      ObjectNode entry = change(other, other.remedy().kind());
      rest.add(other.problem().isEmpty() ? entry : entry.put("problem", other.problem()));
    }
    return json.put("runs", runs).put("cut_short", cutShort);
  }

  private ObjectNode gain(Attempt attempt, Kind kind) {
    ObjectNode json = change(attempt, kind);
    limit(attempt).ifPresent(limit -> json.put("bottleneck", Names.of(limit.resource())));
    ArrayNode costs = json.putArray("costs");
    for (Cost cost : costs(attempt)) {
      costs
          .addObject()
          .put("what", cost.what())
          .put("before", cost.before())
          .put("after", cost.after());
    }
    return json;
  }

  private static ObjectNode change(Attempt attempt, Kind kind) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ObjectNode set = json.putObject("set");
    attempt
        .set()
        .forEach(
            (path, value) -> set.set(path, JsonReader.argument(value, "--set", path).toJson()));
    return json.put("value", attempt.value()).put("kind", Names.of(kind));
  }
}

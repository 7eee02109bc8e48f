package org.hcasim.lab.study.tune;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.hcasim.core.stat.StatJson;
import org.hcasim.lab.result.FindingEntry;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.RunResult;
import org.hcasim.lab.study.Axis;
import org.hcasim.lab.study.Grid;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.Row;
import org.hcasim.lab.study.Variants;
import org.hcasim.lab.study.Workers;
import org.hcasim.lab.verdict.wording.Grant;
import org.jspecify.annotations.Nullable;

/**
 * A finished search.
 *
 * @param cutShort whether the limit on runs ended it
 * @param result of the best setting or, if none qualifies, of the nearest that ran
 */
public record Tuning(TrialRanking ranking, boolean cutShort, @Nullable RunResult result) {

  /** The number of runs is not known ahead, so progress only nears its end. */
  private static final double RUNS_AT_HALF_WAY = 10;

  /** Searches {@code variants}, whose grid is the goal's. */
  public static Tuning run(
      Variants variants, Goal goal, int maxRuns, Workers workers, DoubleConsumer progress) {
    Workers.checkMaxRuns(maxRuns);
    if (goal.objectiveAxis() < 0) {
      variants.checkMetric(
          goal.minimize() ? "--minimize" : "--maximize", goal.objective(), goal.grid().paths());
    }
    goal.requirements()
        .forEach(each -> variants.checkMetric("--require", each.metric(), List.of()));
    Map<List<Integer>, RunResult> results = new ConcurrentHashMap<>();
    Search search =
        new Search(
            goal,
            maxRuns,
            settings ->
                workers.map(
                    settings,
                    setting ->
                        variants.run(
                            setting,
                            result -> {
                              results.put(setting, result.fields());
                              progress.accept(results.size() / (results.size() + RUNS_AT_HALF_WAY));
                              return rowOf(result, goal);
                            })),
            setting -> granted(goal.grid(), setting, results.get(setting)));
    TrialRanking ranking = search.run();
    if (results.isEmpty()) {
      variants.throwIfBadInput(ranking.leader().setting());
    }
    return new Tuning(ranking, search.wasCutShort(), results.get(ranking.leader().setting()));
  }

  /** The setting with each value that a driver rounded replaced, if the grid has the new value. */
  private static List<Integer> granted(
      Grid grid, List<Integer> setting, @Nullable RunResult result) {
    if (result == null) {
      return setting;
    }
    List<Integer> held = new ArrayList<>(setting);
    for (FindingEntry finding : result.findings()) {
      Grant grant = Grant.inFinding(finding.text()).orElse(null);
      for (int a = 0; grant != null && a < held.size(); a++) {
        Axis axis = grid.axes().get(a);
        if (axis.isOrdered() && axis.hasPath(grant.path())) {
          held.set(
              a,
              IntStream.range(0, axis.size())
                  .filter(i -> axis.amount(i) == grant.granted())
                  .findFirst()
                  .orElse(setting.get(a)));
        }
      }
    }
    return held;
  }

  private static Row rowOf(Result result, Goal goal) {
    Row row = Row.of(result);
    for (Metric metric : goal.metrics()) {
      JsonNode value = result.find(metric.path());
      row = value == null ? row : row.with(metric, value);
    }
    return row;
  }

  /** If nothing qualifies, {@code best} is null and {@code nearest} stands in for it. */
  public ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", 1).putNull("best");
    json.set(ranking.best().isPresent() ? "best" : "nearest", setting(ranking.leader()));
    json.put("runs", ranking.trials().size()).put("cut_short", cutShort);
    List<Trial> front = ranking.front();
    for (Trial trial : ranking.trials()) {
      ObjectNode tried = json.withArrayProperty("tried").addObject();
      tried.set("setting", setting(trial));
      tried.put("outcome", trial.row().outcome()).put("qualifies", ranking.qualifies(trial));
      tried.put("on_front", front.contains(trial));
      ObjectNode values = tried.putObject("values");
      ranking.goal().metrics().forEach(m -> values.put(m.path(), trial.row().number(m)));
    }
    json.set("result", result == null ? null : StatJson.write(result));
    return json;
  }

  private ObjectNode setting(Trial trial) {
    return ranking.goal().grid().toJson(trial.setting());
  }
}

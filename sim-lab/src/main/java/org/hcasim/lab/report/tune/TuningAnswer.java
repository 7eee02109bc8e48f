package org.hcasim.lab.report.tune;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Format;
import org.hcasim.lab.report.WorkloadFields;
import org.hcasim.lab.report.page.Answer;
import org.hcasim.lab.report.page.Page.Tone;
import org.hcasim.lab.study.Grid;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.Row;
import org.hcasim.lab.study.tune.Goal;
import org.hcasim.lab.study.tune.Requirement;
import org.hcasim.lab.study.tune.Trial;
import org.hcasim.lab.study.tune.TrialRanking;
import org.hcasim.lab.study.tune.Tuning;
import org.hcasim.lab.verdict.Bottleneck;

/** Says in a few sentences which setting to use, or why none qualifies. */
final class TuningAnswer {
  private final Tuning tuning;
  private final TrialRanking ranking;
  private final Goal goal;

  private TuningAnswer(Tuning tuning) {
    this.tuning = tuning;
    ranking = tuning.ranking();
    goal = ranking.goal();
  }

  /** The bottleneck of {@code workload} explains a rate that is missed. */
  static Answer of(Tuning tuning, String workload) {
    return new TuningAnswer(tuning).answer(workload);
  }

  private Answer answer(String workload) {
    Grid grid = goal.grid();
    Trial leader = ranking.leader();
    boolean found = ranking.qualifies(leader);
    String setting = grid.describe(leader.setting());
    String wanted = (goal.minimize() ? "least " : "greatest ") + goal.objectiveLabel();
    List<String> details = new ArrayList<>();
    String lead;
    if (found) {
      String value =
          goal.objectiveAxis() < 0 ? ", " + goal.objective().format(goal.objectiveOf(leader)) : "";
      lead =
          "Use "
              + setting
              + ": the "
              + wanted
              + (goal.requirements().isEmpty() ? " found" : " found that qualifies")
              + value
              + ".";
      if (goal.objectiveAxis() < 0 && !ranking.ties().isEmpty()) {
        details.add(
            "It is the smallest of "
                + (ranking.ties().size() + 1)
                + " settings tried that are within "
                + Format.percent(TrialRanking.TIE)
                + " of the best.");
      }
      goal.requirements().forEach(r -> details.add("There, " + standing(leader, r) + "."));
      ranking
          .failingNeighbours()
          .forEach(
              n ->
                  details.add(
                      "Next to it, " + grid.describe(n.setting()) + " fails: " + why(n) + "."));
    } else {
      lead = "Nothing qualifies. The nearest is " + setting + ": " + why(leader) + ".";
      if (tuning.result() != null && missesARate(leader)) {
        details.add(
            WorkloadFields.bottleneck(
                tuning.result().workloads().get(workload), Bottleneck::explanation));
      }
    }
    details.add(
        "The search ran "
            + ranking.trials().size()
            + " of the "
            + Format.count(grid.size())
            + " settings"
            + (tuning.cutShort()
                ? " and was stopped by --max-runs; a better one may exist."
                : "."));
    details.removeIf(String::isEmpty);
    return new Answer(found ? Tone.GOOD : Tone.BAD, lead, details).noting(leader.row().caveats());
  }

  /**
   * A bottleneck's advice is for more throughput, and is often the opposite of what latency needs.
   */
  private boolean missesARate(Trial trial) {
    return goal.requirements().stream()
        .anyMatch(
            r -> r.atLeast() && r.metric().higherIsBetter() && ranking.shortfall(trial, r) > 0);
  }

  private String why(Trial trial) {
    if (!trial.row().completed()) {
      String reason = trial.row().text(Row.REASON).replaceFirst("\\.$", "");
      return "its outcome is "
          + trial.row().outcome()
          + (reason.isEmpty() ? "" : " (" + reason + ")");
    }
    return String.join(
        "; ",
        goal.requirements().stream()
            .filter(r -> ranking.shortfall(trial, r) > 0)
            .map(r -> standing(trial, r))
            .toList());
  }

  private String standing(Trial trial, Requirement requirement) {
    Metric metric = requirement.metric();
    double shortfall = ranking.shortfall(trial, requirement);
    double threshold = ranking.threshold(requirement);
    boolean measurable =
        shortfall > Double.MIN_NORMAL && Double.isFinite(shortfall) && threshold != 0;
    return metric.label()
        + " is "
        + metric.format(trial.row().number(metric))
        + (measurable ? ", " + Format.percent(shortfall) + " off" : ", against")
        + (requirement.atLeast() ? " a floor of " : " a ceiling of ")
        + metric.format(threshold)
        + (requirement.relative()
            ? " (" + Format.percent(requirement.bound()) + " of the best seen)"
            : "");
  }
}

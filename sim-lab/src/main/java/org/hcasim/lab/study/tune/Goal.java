package org.hcasim.lab.study.tune;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.study.Axis;
import org.hcasim.lab.study.Grid;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.Row;

/**
 * What a tuning looks for.
 *
 * @param grid with amounts in rising order
 * @param objective a varied key, or a number of the result
 */
public record Goal(Grid grid, Metric objective, boolean minimize, List<Requirement> requirements) {
  public Goal {
    grid = new Grid(grid.axes().stream().map(Axis::sorted).toList());
    for (Axis axis : grid.axes()) {
      if (axis.isSeed()) {
        throw new BadInputException(
            "tuning the seed would only pick a lucky run; use sweep --seeds to see the spread");
      }
      if (axis.hasPath(objective.path()) && !axis.isOrdered()) {
        throw new BadInputException(
            Names.printable(axis.path()) + " has no least or greatest value; they are not numbers");
      }
    }
  }

  /** The axis that is the objective, or -1 if that is a number of the result. */
  public int objectiveAxis() {
    return IntStream.range(0, grid.axes().size())
        .filter(a -> grid.axes().get(a).hasPath(objective.path()))
        .findFirst()
        .orElse(-1);
  }

  public double objectiveOf(Trial trial) {
    int axis = objectiveAxis();
    return axis < 0
        ? trial.row().number(objective)
        : grid.axes().get(axis).amount(trial.setting().get(axis));
  }

  /** The objective, signed so that less is better. */
  double cost(Trial trial) {
    return minimize ? objectiveOf(trial) : -objectiveOf(trial);
  }

  /** The numbers of the result that matter, each once. */
  public List<Metric> metrics() {
    List<Metric> metrics = new ArrayList<>();
    if (objectiveAxis() < 0) {
      metrics.add(objective);
    }
    requirements.forEach(requirement -> metrics.add(requirement.metric()));
    return metrics.stream().distinct().toList();
  }

  /** Refuses a path that names no number in any of the completed runs. */
  void checkPaths(List<Row> completed) {
    for (Metric metric : metrics()) {
      if (completed.stream().allMatch(row -> Double.isNaN(row.number(metric)))) {
        List<String> known = new ArrayList<>(completed.get(0).numberPaths());
        boolean isObjective = metric.equals(objective) && objectiveAxis() < 0;
        if (isObjective) {
          known.addAll(0, grid.paths());
        }
        String what = isObjective ? "varied key or result field" : "result field";
        throw new BadInputException(Names.unknown(what, metric.path(), known));
      }
    }
  }

  /** The objective's name in a report. */
  public String objectiveLabel() {
    return objectiveAxis() < 0 ? objective.label() : grid.label(objectiveAxis());
  }
}

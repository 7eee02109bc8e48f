package org.hcasim.lab.study.tune;

import com.google.common.collect.Comparators;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.hcasim.lab.study.Axis;
import org.hcasim.lab.study.Grid;
import org.hcasim.lab.study.Row;

/** Some trials, judged against a goal. Relative requirements refer to the best among them. */
public final class TrialRanking {
  /** A result this near the best, as a share of it, ties with it. */
  public static final double TIE = 0.001;

  private static final Comparator<Iterable<Integer>> SMALLER_SETTING =
      Comparators.lexicographical(Comparator.<Integer>naturalOrder());

  private final Goal goal;
  private final List<Trial> trials;
  private final double[] thresholds;
  private final double bestCost;

  TrialRanking(Goal goal, Collection<Trial> trials) {
    this.goal = goal;
    this.trials = trials.stream().sorted(bySetting()).toList();
    List<Row> completed = trials.stream().map(Trial::row).filter(Row::completed).toList();
    thresholds = goal.requirements().stream().mapToDouble(r -> r.threshold(completed)).toArray();
    bestCost =
        trials.stream().filter(this::qualifies).mapToDouble(goal::cost).min().orElse(Double.NaN);
  }

  public Goal goal() {
    return goal;
  }

  /** In the order of the grid. */
  public List<Trial> trials() {
    return trials;
  }

  public double threshold(Requirement requirement) {
    return thresholds[goal.requirements().indexOf(requirement)];
  }

  /** By what fraction of its threshold the trial misses a requirement; 0 if it meets it. */
  public double shortfall(Trial trial, Requirement requirement) {
    return requirement.shortfall(trial.row(), threshold(requirement));
  }

  private double shortfall(Trial trial) {
    if (!trial.row().completed() || Double.isNaN(goal.cost(trial))) {
      return Double.POSITIVE_INFINITY;
    }
    return goal.requirements().stream().mapToDouble(r -> shortfall(trial, r)).sum();
  }

  public boolean qualifies(Trial trial) {
    return shortfall(trial) == 0;
  }

  /** Trials that qualify come first, cheapest first; then the others, nearest first. */
  Comparator<Trial> order() {
    return Comparator.<Trial>comparingDouble(this::shortfall)
        .thenComparingDouble(this::cost)
        .thenComparing(bySize());
  }

  /** The goal's cost, made equal for the results that tie with the best. */
  private double cost(Trial trial) {
    double cost = goal.cost(trial);
    boolean ties =
        goal.objectiveAxis() < 0 && cost >= bestCost && cost - bestCost <= TIE * Math.abs(bestCost);
    return ties ? bestCost : cost;
  }

  /** The other trials that qualify and whose objective is as good as the leader's. */
  public List<Trial> ties() {
    Trial leader = leader();
    return trials.stream()
        .filter(t -> !t.equals(leader) && qualifies(t) && cost(t) == bestCost)
        .toList();
  }

  /** By the product of the amounts, so that depth 8 on one QP comes before depth 4 on sixteen. */
  private Comparator<Trial> bySize() {
    return Comparator.comparingDouble(this::size).thenComparing(bySetting());
  }

  private double size(Trial trial) {
    double product = 1;
    for (int a = 0; a < trial.setting().size(); a++) {
      Axis axis = goal.grid().axes().get(a);
      if (axis.isOrdered() && axis.amount(0) > 0) {
        product *= axis.amount(trial.setting().get(a));
      }
    }
    return product;
  }

  private static Comparator<Trial> bySetting() {
    return Comparator.comparing(Trial::setting, SMALLER_SETTING);
  }

  /** The best trial or, if none qualifies, the one that came nearest. */
  public Trial leader() {
    return trials.stream().min(order()).orElseThrow();
  }

  public Optional<Trial> best() {
    return Optional.of(leader()).filter(this::qualifies);
  }

  /** The trials that are one value of one key away from the best, and do not qualify. */
  public List<Trial> failingNeighbours() {
    List<Integer> best = leader().setting();
    List<List<Integer>> neighbours = new ArrayList<>();
    for (int axis = 0; axis < best.size(); axis++) {
      neighbours.add(Grid.moved(best, axis, best.get(axis) - 1));
      neighbours.add(Grid.moved(best, axis, best.get(axis) + 1));
    }
    return trials.stream().filter(t -> neighbours.contains(t.setting()) && !qualifies(t)).toList();
  }

  /**
   * The Pareto front, cheapest first: the completed trials for which no other is as good in the
   * objective and in every required number.
   */
  public List<Trial> front() {
    List<Trial> front = new ArrayList<>();
    Comparator<Trial> order = Comparator.comparingDouble(this::cost);
    for (Requirement requirement : goal.requirements()) {
      order = order.thenComparingDouble(trial -> -requirement.merit(trial.row()));
    }
    for (Trial trial : trials.stream().sorted(order.thenComparing(bySize())).toList()) {
      if (Double.isFinite(shortfall(trial)) && front.stream().noneMatch(f -> matches(f, trial))) {
        front.add(trial);
      }
    }
    return front;
  }

  private boolean matches(Trial one, Trial other) {
    return goal.requirements().stream().allMatch(r -> r.merit(one.row()) >= r.merit(other.row()));
  }
}

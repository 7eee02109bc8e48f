package org.hcasim.lab.study.compare;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.Names;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.study.Leaves;
import org.hcasim.lab.study.OwnFigure;

/** Two results: A, and B, which is described as a change from it. */
public record Comparison(Result a, Result b) {
  private static final double NOISE_NS = 0.05;

  /** A workload of A, and its counterpart in B. */
  public record Pair(String nameInA, String nameInB, WorkloadResult a, WorkloadResult b) {
    public String name() {
      return nameInA.equals(nameInB) ? nameInA : nameInA + " / " + nameInB;
    }

    /** Those that both sides have. */
    public List<OwnFigure> ownFigures() {
      return OwnFigure.of(a.extras()).stream().filter(OwnFigure.of(b.extras())::contains).toList();
    }

    /** Changes of the mean time in each stage, which add up to the change of the mean latency. */
    public List<StageChange> stages() {
      return Sets.intersection(a.stagesNs().keySet(), b.stagesNs().keySet()).stream()
          .map(
              stage ->
                  new StageChange(
                      Names.of(stage),
                      requireNonNull(a.stagesNs().get(stage)),
                      requireNonNull(b.stagesNs().get(stage))))
          .filter(stage -> Math.abs(stage.differenceNs()) >= NOISE_NS)
          .toList();
    }
  }

  /** The mean time in one stage, in A and in B. */
  public record StageChange(String name, double beforeNs, double afterNs) {
    public double differenceNs() {
      return afterNs - beforeNs;
    }
  }

  public String name() {
    return a.name().equals(b.name()) ? a.name() : a.name() + "-vs-" + b.name();
  }

  public boolean bothCompleted() {
    return a.outcome() == Outcome.COMPLETED && b.outcome() == Outcome.COMPLETED;
  }

  /** Every input that differs. */
  public List<Change> inputs() {
    return Inputs.between(a.fields().scenario(), b.fields().scenario());
  }

  /** Workloads are matched by name, or else if each side has only one. */
  public List<Pair> pairs() {
    Map<String, WorkloadResult> ofA = a.fields().workloads();
    Map<String, WorkloadResult> ofB = b.fields().workloads();
    List<Pair> pairs = new ArrayList<>();
    ofA.forEach(
        (name, workload) -> {
          String other = ofA.size() == 1 && ofB.size() == 1 ? ofB.keySet().iterator().next() : name;
          if (ofB.containsKey(other)) {
            pairs.add(new Pair(name, other, workload, ofB.get(other)));
          }
        });
    return pairs;
  }

  /** Every single value of the results that differs. */
  public List<Change> values() {
    return Change.between(Leaves.ofResult(a), Leaves.ofResult(b));
  }

  /** The counters of hosts and fabric that moved, most first. */
  public List<Change> counters() {
    return Change.between(countersOf(a), countersOf(b)).stream()
        .filter(Change::isNumeric)
        .sorted(Comparator.comparingDouble(Change::magnitude).reversed())
        .toList();
  }

  private static Map<String, JsonNode> countersOf(Result result) {
    Map<String, JsonNode> counters = Leaves.ofResult(result);
    counters.keySet().removeIf(path -> !path.contains(".counters."));
    return counters;
  }
}

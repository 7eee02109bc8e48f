package org.hcasim.lab.report.compare;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.lab.report.WorkloadFields;
import org.hcasim.lab.report.page.Answer;
import org.hcasim.lab.report.page.Page.Tone;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.Row;
import org.hcasim.lab.study.compare.Comparison;
import org.hcasim.lab.study.compare.Comparison.Pair;
import org.hcasim.lab.study.compare.Comparison.StageChange;

/** Says in a few sentences how B differs from A, or which of them failed and why. */
final class ComparisonAnswer {
  private static final int MAX_WORKLOADS = 8;
  private static final int MAX_OWN_FIGURES = 3;

  /** A stage is named if its change is this share of the largest one. */
  private static final double NOTABLE = 0.2;

  private final Comparison comparison;
  private final List<String> sentences = new ArrayList<>();

  private ComparisonAnswer(Comparison comparison) {
    this.comparison = comparison;
  }

  static Answer of(Comparison comparison, List<String> overSpread) {
    return new ComparisonAnswer(comparison).answer(overSpread);
  }

  private Answer answer(List<String> overSpread) {
    Result a = comparison.a();
    Result b = comparison.b();
    if (comparison.bothCompleted()) {
      changes();
      sentences.addAll(overSpread);
    } else {
      sentences.add(
          "The outcome of A is "
              + Names.of(a.outcome())
              + ", and that of B is "
              + Names.of(b.outcome())
              + ".");
    }
    b.fields().reason().ifPresent(reason -> sentences.add("In B: " + reason));
    a.fields().reason().ifPresent(reason -> sentences.add("In A: " + reason));
    if (!comparison.bothCompleted()) {
      sentences.add(
          "The figures of a run that did not complete cover only a part of its work, so no change is worked out from them.");
    }
    if (comparison.pairs().size()
        < Math.max(a.fields().workloads().size(), b.fields().workloads().size())) {
      sentences.add("Workloads whose names only one side has are not compared.");
    }
    if (comparison.inputs().isEmpty()) {
      sentences.add("No input differs.");
    }
    sentences.removeIf(String::isEmpty);
    if (sentences.isEmpty()) {
      sentences.add("Neither side has a workload.");
    }
    return new Answer(comparison.bothCompleted() ? Tone.NEUTRAL : Tone.BAD, sentences)
        .noting(Stream.of(a, b).flatMap(side -> Row.of(side).caveats().stream()).toList());
  }

  /** The workload whose throughput moved most comes first. */
  private void changes() {
    List<Pair> pairs =
        comparison.pairs().stream()
            .sorted(Comparator.comparingDouble(pair -> -movement(pair)))
            .toList();
    for (Pair pair : Iterables.limit(pairs, MAX_WORKLOADS)) {
      if (!pair.ownFigures().isEmpty()) {
        sentences.add(
            pair.ownFigures().stream()
                .limit(MAX_OWN_FIGURES)
                .map(figure -> figure.name() + " " + move(figure.field(), pair))
                .collect(Collectors.joining("; ", pair.name() + ": in B, ", ".")));
      }
      sentences.add(
          (pair.ownFigures().isEmpty() ? pair.name() + ": in B, throughput " : "Its throughput ")
              + move("gbps", pair)
              + " and mean latency "
              + move("latency_ns.mean", pair)
              + ".");
      sentences.add((cause(pair) + " " + bottlenecks(pair)).strip());
    }
    if (pairs.size() > MAX_WORKLOADS) {
      sentences.add(
          "The throughput of the other "
              + Format.count(pairs.size() - MAX_WORKLOADS, "workload")
              + " moved no more.");
    }
  }

  private static double movement(Pair pair) {
    double factor = Math.abs(Math.log(pair.b().gbps() / pair.a().gbps()));
    return Double.isNaN(factor) ? 0 : factor;
  }

  private String move(String field, Pair pair) {
    Metric metric = Metric.of(pair.nameInA(), field);
    double a = metric.in(comparison.a());
    double b = Metric.of(pair.nameInB(), field).in(comparison.b());
    if (metric.format(a).equals(metric.format(b))) {
      return "stays at " + metric.format(a);
    }
    String change = Format.change(a, b);
    return (b > a ? "rises" : b < a ? "falls" : "goes")
        + " from "
        + metric.format(a)
        + " to "
        + metric.format(b)
        + (change.isEmpty() ? "" : " (" + change + ")");
  }

  private static String cause(Pair pair) {
    List<StageChange> stages = bySize(pair.stages());
    if (stages.isEmpty()) {
      return "";
    }
    return stages.stream()
        .filter(
            stage ->
                Math.abs(stage.differenceNs()) >= NOTABLE * Math.abs(stages.get(0).differenceNs()))
        .limit(3)
        .map(stage -> stage.name() + " (" + signedTime(stage.differenceNs()) + ")")
        .collect(Collectors.joining(", ", "Latency moved most in ", "."));
  }

  static List<StageChange> bySize(List<StageChange> stages) {
    return stages.stream()
        .sorted(Comparator.comparingDouble(s -> -Math.abs(s.differenceNs())))
        .toList();
  }

  static String signedTime(double ns) {
    return (ns > 0 ? "+" : "") + Format.nanoseconds(ns);
  }

  private static String bottlenecks(Pair pair) {
    String a = WorkloadFields.resource(pair.a());
    String b = WorkloadFields.resource(pair.b());
    if (a.isEmpty() || b.isEmpty()) {
      return "";
    }
    return a.equals(b)
        ? "The bottleneck is " + a + " in both."
        : "The bottleneck moves from " + a + " to " + b + ".";
  }
}

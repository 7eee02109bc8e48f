package org.hcasim.lab.study.advise;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.workload.CollectiveResult;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.ScenarioKeys;

/**
 * The algorithms and protocols that a collective did not run with. No evidence points to them: NCCL
 * picks by a formula, and only a run shows whether another is faster.
 */
final class NcclChoices {
  private NcclChoices() {}

  /** Empty unless the aim is a figure of a collective. */
  static List<Remedy> of(Result result, Aim aim) {
    CollectiveResult ran = aim.collectiveIn(result);
    // An algorithm that merely sends more bytes would count as a gain in gbps.
    if (ran == null || aim.missesCollective(result)) {
      return List.of();
    }
    String path = "workloads." + aim.workload() + ".collective.";
    boolean hasTree =
        new ScenarioKeys(result.fields()::scenario).text(path + "op").equals("all_reduce");
    boolean hasLl128 = !ran.algorithm().equals("direct");
    return Stream.concat(
            others(
                path + "algorithm", ran.algorithm(), hasTree ? List.of("ring", "tree") : List.of()),
            others(
                path + "protocol",
                ran.protocol(),
                hasLl128 ? List.of("simple", "ll128", "ll") : List.of("simple", "ll")))
        .toList();
  }

  private static Stream<Remedy> others(String path, String now, List<String> values) {
    return values.stream()
        .map(value -> KeyChange.set(path, value).onlyIf(!value.equals(now)))
        .map(change -> Remedy.of(Remedy.Kind.SOFTWARE, change, List.of()))
        .flatMap(Optional::stream);
  }
}

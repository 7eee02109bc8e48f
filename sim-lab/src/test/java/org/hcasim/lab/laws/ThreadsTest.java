package org.hcasim.lab.laws;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.hcasim.lab.laws.draw.RandomScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random scenarios with each feature that couples hosts, on every number of threads. */
class ThreadsTest {
  private static final int SCENARIOS_A_FEATURE = 2;
  private static final int SEEDS = 2000;

  private record Feature(String name, String key, Predicate<Run> occurred) {}

  private static final List<Feature> FEATURES =
      List.of(
          new Feature("loss", "\"loss\"", run -> run.counter("retransmitted_packets") > 0),
          new Feature("DCQCN", "\"dcqcn\"", run -> run.counter("cnps_received") > 0),
          new Feature("a link fault", "\"down\"", run -> !run.lostNothing()),
          new Feature("a host fault", "\"host\":", run -> true),
          new Feature("an rpc", "\"rpc\"", Run::completed),
          new Feature("an all-reduce", "ring_allreduce", Run::completed),
          new Feature("a trace", ".csv", Run::completed),
          new Feature("verify_data", "verify_data", Run::completed));

  /** A scenario with several of the features is run once, and counts for each. */
  @Test
  void theResultIsTheSameOnOneTwoThreeAndSevenThreads(@TempDir Path folder) {
    Multiset<Feature> wanted = LinkedHashMultiset.create();
    FEATURES.forEach(feature -> wanted.add(feature, SCENARIOS_A_FEATURE));
    for (int seed = 1; seed <= SEEDS && !wanted.isEmpty(); seed++) {
      RandomScenario scenario = RandomScenario.of(seed);
      String text = scenario.json().toString();
      List<Feature> drawn =
          wanted.elementSet().stream().filter(feature -> text.contains(feature.key())).toList();
      if (drawn.isEmpty()) {
        continue;
      }
      scenario.writeFiles(folder);
      Run run = new Run(scenario.json(), folder);
      List<Feature> seen = drawn.stream().filter(feature -> feature.occurred().test(run)).toList();
      if (!seen.isEmpty()) {
        Checks checks = new Checks();
        PartitionLaw.THREADS.forEach(threads -> PartitionLaw.check(run, threads, checks));
        assertThat(checks.breaches).as("seed %d: %s", seed, text).isEmpty();
        if (checks.applied) {
          seen.forEach(wanted::remove);
        }
      }
    }
    assertThat(wanted).map(Feature::name).as("features that too few scenarios had").isEmpty();
  }
}

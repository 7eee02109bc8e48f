package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** A baseline of release 1 is compared whole, and differs only where the model was corrected. */
class ReleasedBaselineTest {
  private static final Path SCENARIO = Release.file("scenarios/one-at-a-time.json");

  /** Results that have moved on purpose. Each cause is in docs/upgrading.md too. */
  record Move(String cause, String atMost, List<String> paths) {
    Stream<String> tolerances() {
      return paths.stream().map(path -> "--tolerance=" + path + "=" + atMost);
    }
  }

  static final List<Move> MOVES =
      List.of(
          new Move(
              "the refit raised connectx-5's scatter_latency from 38 to 56 ns",
              "18.01ns",
              List.of("workloads.w.stages_ns.responder")),
          new Move(
              "so the completion arrives at another moment of the 15 ns between two polls",
              "15ns",
              List.of("workloads.w.stages_ns.poll")),
          new Move(
              "so each message of 3,084 ns takes two more polls, and rates and shares follow",
              "1.5%",
              List.of(
                  "simulated_ns",
                  "workloads.w.duration_ns",
                  "workloads.w.gbps",
                  "workloads.w.mpps",
                  "workloads.w.latency_ns",
                  "workloads.w.flows",
                  "workloads.w.timeline",
                  "workloads.w.bottleneck",
                  "fabric.hottest_links",
                  "fabric.timeline")));

  @TempDir Path folder;

  @Test
  void nothingDiffersButWhatMovedOnPurpose() {
    Invocation check = check(SCENARIO, MOVES.stream());

    assertThat(check.status()).as(check.out()).isZero();
  }

  @ParameterizedTest
  @FieldSource("MOVES")
  void eachMoveIsFoundUnlessItIsAllowed(Move move) {
    Invocation check = check(SCENARIO, MOVES.stream().filter(other -> !other.equals(move)));

    assertThat(check.status()).isEqualTo(1);
    assertThat(check.out()).contains(move.paths().get(0));
  }

  @Test
  void anotherScenarioFails() throws IOException {
    Path changed = folder.resolve(SCENARIO.getFileName().toString());
    Files.writeString(changed, Files.readString(SCENARIO).replace("4KiB", "8KiB"));
    Invocation check = check(changed, MOVES.stream());

    assertThat(check.status()).isEqualTo(1);
    assertThat(check.out()).contains("workloads.w.bytes: 819200 -> 1638400");
  }

  private static Invocation check(Path scenario, Stream<Move> allowed) {
    Stream<Object> exact =
        Stream.of("check", scenario, "--baseline", Release.file("baselines"), "--tolerance=0%");
    return Invocation.of(Stream.concat(exact, allowed.flatMap(Move::tolerances)).toArray());
  }
}

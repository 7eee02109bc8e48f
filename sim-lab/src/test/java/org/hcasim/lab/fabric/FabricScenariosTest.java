package org.hcasim.lab.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.example;
import static org.hcasim.lab.workload.Runs.run;

import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shipped fabric scenarios, and variations on them, against arithmetic. */
class FabricScenariosTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "victim-pfc",
        "victim-dcqcn",
        "victim-lossy",
        "depth-vs-distance",
        "credits-vs-distance",
        "loss-vs-goodput",
        "selective-loss",
        "rails",
        "routing",
        "link-failure",
        "allreduce",
        "two-ports",
        "ring-deadlock"
      })
  void meetsItsExpectations(String name) {
    Scenario scenario = example(name).check();
    assertThat(scenario.expectations()).isNotEmpty();
    assertThat(Judgement.of(Runner.run(scenario), scenario.expectations()).missed()).isEmpty();
  }

  @Test
  void theIncastEndsJustAfterItsLastLinkCan() {
    Result result = run(example("incast-32"));
    assertThat(result.number("simulated_ns")).isBetween(64_000 * 4178 * 0.08, 21.6e6);
    assertThat(result.number("fabric.counters.data_packets")).isEqualTo(64_000);
    assertThat(result.number("fabric.counters.drops")).isZero();
    assertThat(result.at("workloads.flows.bottleneck.resource").asText()).isEqualTo("congestion");
    assertThat(result.at("workloads.flows.bottleneck.where").asText())
        .isEqualTo("edge0 -> node[0]");
  }

  @ParameterizedTest
  @CsvSource({"permutation-128, 128", "permutation-1024, 1024"})
  void aShortenedPermutationPausesAndDropsNothing(String name, int hosts) {
    Result result =
        run(example(name), "workloads.flows.size=400KiB", "workloads.flows.messages_per_qp=1");
    assertThat(result.number("fabric.counters.data_packets")).isEqualTo(100 * hosts);
    assertThat(result.number("fabric.counters.pauses")).isPositive();
    assertThat(result.number("fabric.counters.drops")).isZero();
  }

  @Test
  void withDefaultThresholdsTooTheVictimDoesBetterUnderDcqcn() {
    ScenarioSource source = example("victim-pfc").with("fabric.pfc", "null");
    Result paused = run(source);
    Result marked = run(source, "fabric.congestion_control=dcqcn");
    assertThat(marked.number("workloads.victim.gbps"))
        .isGreaterThan(1.5 * paused.number("workloads.victim.gbps"));
    assertThat(marked.number("workloads.incast.flows.fairness")).isGreaterThanOrEqualTo(0.95);
    for (Result result : new Result[] {paused, marked}) {
      assertThat(result.at("workloads.victim.bottleneck.where").asText())
          .isEqualTo("leaf1 -> node[6]");
    }
  }

  @ParameterizedTest
  @CsvSource({"16, 500", "4, 500", "8, 100"})
  void aLongLinkCarriesTheWindowEachRoundTrip(int depth, int delayUs) {
    Result result =
        run(
            example("depth-vs-distance"),
            "workloads.bulk.size=4KiB",
            "workloads.bulk.depth=" + depth,
            "fabric.link_delay=" + delayUs + "us");
    assertThat(result.number("workloads.bulk.gbps"))
        .isCloseTo(depth * 4096 * 8 / (2000.0 * delayUs + 335.5), withinPercentage(3));
  }

  @ParameterizedTest
  @CsvSource({"32KiB, 7, 50", "128KiB, 31, 500", "64KiB, 15, 25"})
  void aLongLinkCarriesThePacketsThatFitItsCredits(String buffer, int packets, int delayUs) {
    Result result =
        run(
            example("credits-vs-distance"),
            "workloads.bulk.messages_per_qp=500",
            "fabric.buffer=" + buffer,
            "fabric.link_delay=" + delayUs + "us");
    assertThat(result.number("workloads.bulk.gbps"))
        .isCloseTo(packets * 4096 * 8 / (2000.0 * delayUs + 329.8), withinPercentage(3));
    assertThat(result.at("workloads.bulk.bottleneck.explanation").asText())
        .contains("fabric.buffer");
  }

  @Test
  void allToAllTakesAsLongAsTheOversubscribedUplinksNeed() {
    Result result =
        run(
            example("allreduce").without("expect"),
            "workloads.ring.pattern=all_to_all",
            "workloads.ring.size=1MiB",
            "fabric.topology=leaf_spine",
            "fabric.oversubscription=4");
    assertThat(result.number("simulated_ns"))
        .as("8 x 8 flows of 256 packets over two uplinks")
        .isCloseTo(64 * 256 * 4178 * 0.08 / 2, withinPercentage(2));
    assertThat(result.at("workloads.ring.bottleneck.where").asText()).contains("spine");
  }

  @Test
  void retriesRunOutIfTheyAreSpentBeforeTheReroute() {
    Result result = run(example("link-failure"), "workloads.bulk.qp.timeout=4");
    assertThat(result.at("outcome").asText()).isEqualTo("failed");
    assertThat(result.number("workloads.bulk.statuses.RETRY_EXC_ERR")).isEqualTo(1);
    assertThat(result.number("simulated_ns"))
        .as("eight timeouts of 65.5 us")
        .isCloseTo(3e6 + 8 * 65_536, withinPercentage(3));
  }

  @Test
  void aDeadlockIsNamedByItsCycle() {
    Result result = run(example("ring-deadlock"));
    assertThat(result.at("workloads.ring.bottleneck.resource").asText()).isEqualTo("congestion");
    assertThat(result.at("findings").findValuesAsText("text"))
        .anyMatch(finding -> finding.contains("s0 -> s1 -> s2 -> s3 -> s4 -> s0"));
  }
}

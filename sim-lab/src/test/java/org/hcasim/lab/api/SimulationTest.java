package org.hcasim.lab.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.hcasim.hca.verbs.Task;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private final Simulation example =
      Simulation.fromExample("write-bw").with("workloads.bulk.messages_per_qp", 200);

  @Test
  void runsAVariantAndLeavesTheOriginalAlone() {
    SimulationResult shallow = example.with("workloads.bulk.depth", 1).run();

    assertThat(shallow.outcome()).isEqualTo("completed");
    assertThat(shallow.text("workloads.bulk.bottleneck.resource")).isEqualTo("window");
    assertThat(shallow.latencyNs("bulk").getTotalCount()).isEqualTo(200);
    assertThat(shallow.missedExpectations())
        .singleElement()
        .asString()
        .contains("workloads.bulk.gbps");
    assertThat(example.run().number("scenario.workloads.bulk.depth")).isEqualTo(64);
  }

  @Test
  void badInputIsOneExceptionType() {
    assertThatThrownBy(example.with("fabric.mtu", "big")::run)
        .isInstanceOf(ScenarioException.class);
    assertThatThrownBy(() -> example.run().number("gbps")).isInstanceOf(ScenarioException.class);
    assertThatThrownBy(example.withWorkload("bulk", hosts -> {})::run)
        .isInstanceOf(ScenarioException.class)
        .hasMessageContaining("already");
  }

  @Test
  void aJavaWorkloadNeedsNoOther() {
    SimulationResult result =
        Simulation.fromJson("{\"hosts\": {\"node\": {\"count\": 2, \"adapter\": \"connectx-6\"}}}")
            .withWorkload(
                "idle", hosts -> hosts.one("node[1]").start(cpu -> Task.Next.DONE, 5_000_000))
            .run();

    assertThat(result.outcome()).isEqualTo("completed");
    assertThat(result.number("simulated_ns")).isEqualTo(5000);
    assertThat(result.number("workloads.idle.messages")).isZero();
  }
}

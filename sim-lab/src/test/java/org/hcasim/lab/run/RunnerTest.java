package org.hcasim.lab.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.TraceSink;
import org.hcasim.core.param.JsonText;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.Runs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RunnerTest {
  private static final ScenarioSource PAIR =
      ScenarioSource.parse(
          """
          {"hosts": {"a": {"adapter": "connectx-6"}, "b": {"adapter": "connectx-6"}},
           "workloads": {"w": {"from": "a", "to": "b", "messages_per_qp": 500}}}
          """);

  private static Result run(String... assignments) {
    return Runs.run(PAIR, assignments);
  }

  static List<String> adapters() {
    return Profiles.names();
  }

  @Test
  void theSeedAloneDecidesTheBytes() {
    Scenario lossy = PAIR.withAll(List.of("fabric.loss=1%", "workloads.w.qp.timeout=4")).check();

    assertThat(Runner.run(lossy).text()).isEqualTo(Runner.run(lossy).text());
    assertThat(run("fabric.loss=1%", "workloads.w.qp.timeout=4", "seed=2").number("simulated_ns"))
        .isNotEqualTo(Runner.run(lossy).number("simulated_ns"));
  }

  @ParameterizedTest
  @MethodSource("adapters")
  void theFilledInScenarioRunsAgainToTheSameResult(String adapter) {
    Result first =
        run("hosts.a.adapter=" + adapter, "hosts.b.adapter=" + adapter, "workloads.w.op=send");
    Result second = Runner.run(ScenarioSource.parse(JsonText.pretty(first.at("scenario"))).check());

    assertThat(first.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(first.number("scenario.workloads.w.qp.max_send_wr")).isEqualTo(128);
    assertThat(second.text())
        .isEqualTo(first.text())
        .doesNotContain(Path.of("").toAbsolutePath().toString());
  }

  @Test
  void watchingChangesNothing() {
    List<Double> progress = new ArrayList<>();
    List<String> tracks = new ArrayList<>();
    TraceSink trace = (owner, track, name, startPs, endPs, request) -> tracks.add(track);

    assertThat(
            Runner.run(
                    PAIR.check(), RunOptions.traced(trace).watchedBy(progress::add, engine -> {}))
                .text())
        .isEqualTo(run().text());
    assertThat(progress).hasSizeGreaterThan(1).isSorted().endsWith(1.0);
    assertThat(tracks).isNotEmpty();
  }

  @Test
  void endsAtTheTimeLimit() {
    Result result = run("time_limit=20us");

    assertThat(result.outcome()).isEqualTo(Outcome.TIME_LIMIT);
    assertThat(result.number("simulated_ns")).isEqualTo(20_000);
  }

  @Test
  void aHostThatStopsPollingForEverStallsTheRun() {
    Result result = run("faults=[{\"at\": \"10us\", \"host\": \"a\"}]");

    assertThat(result.outcome()).isEqualTo(Outcome.STALLED);
    assertThat(result.at("findings[0].kind").asText()).isEqualTo("stall");
  }

  @Test
  void aHostThatStopsForAWhileDelaysTheRun() {
    Result result = run("faults=[{\"at\": \"10us\", \"host\": \"a\", \"duration\": \"5ms\"}]");

    assertThat(result.outcome()).isEqualTo(Outcome.COMPLETED);
    assertThat(result.number("simulated_ns"))
        .isBetween(5.01e6, 5.01e6 + run().number("simulated_ns"));
  }

  @Test
  void lateFaultsDoNotProlongTheRun() {
    Result result =
        run(
            "faults=[{\"at\": \"1s\", \"host\": \"a\"}, {\"at\": \"2s\", \"link\": \"a\", \"action\": \"down\"}]");

    assertThat(result.number("simulated_ns")).isEqualTo(run().number("simulated_ns"));
    assertThat(JsonText.compact(result.at("findings")))
        .contains("The fault on a at 1 s came after the run had ended.");
  }

  @Test
  void aRefusedQueueIsToldFromOtherBadInput() {
    assertThatThrownBy(() -> run("workloads.w.qp.max_inline_data=4000"))
        .isInstanceOf(RefusedQueueException.class)
        .hasMessageContaining("workloads.w");
  }

  @Test
  void saysWhenTheHardwareIsSupposedOrUnmeasured() {
    Result result =
        run(
            "fabric.rate=NDR",
            "hosts.a.adapter.evidence={\"level\": \"little\", \"note\": \"One run.\"}");

    assertThat(JsonText.compact(result.at("findings")))
        .contains(
            "a real connectx-6 stops at 200Gbps",
            "Little measurement stands behind connectx-6. One run.");
  }
}

package org.hcasim.lab.workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.hcasim.core.Finding;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failed workload ends, and is judged, when its traffic stops, however long others go on. */
class EndAfterFailureTest {
  /** The link goes down at 5 us, and the four ACK timeouts of 66 us end long before 20 ms. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "'from': 'node[0]', 'to': 'node[1]', 'size': 4096, 'depth': 1",
        "'from': 'node[0]', 'to': 'node[1]', 'depth': 1, 'operations': {'o': {'steps': [{'op': 'write', 'size': 4096}]}}",
        "'from': 'node', 'pattern': 'collective', 'size': '1MiB'",
        "'from': 'node', 'pattern': 'goal', 'schedule': 'GOAL'"
      })
  void itsRetriesAreItsLimit(String keys, @TempDir Path folder) throws IOException {
    Path goal =
        Files.writeString(
            folder.resolve("one.goal"),
            "num_ranks 2\nrank 0 {\nl1: send 1000000b to 1 tag 0\n}\nrank 1 {\nl1: recv 1000000b from 0 tag 0\n}\n");
    String scenario =
        """
        {'hosts': {'node': {'count': 2, 'adapter': 'connectx-6'}, 'other': {'count': 2, 'adapter': 'connectx-6'}},
         'fabric': {'layer': 'roce', 'rate': '100Gbps'},
         'faults': [{'at': '5us', 'link': 'node[1]', 'action': 'down'}, {'at': '1s', 'link': 'node[1]', 'action': 'up'}],
         'workloads': {
           'w': {%s, 'qp': {'timeout': 4, 'retry_cnt': 3}},
           'late': {'from': 'other[0]', 'to': 'other[1]', 'messages_per_qp': 1, 'start': '20ms'}}}
        """
            .formatted(keys.replace("GOAL", goal.toString()))
            .replace('\'', '"');
    Result result = Runner.run(ScenarioSource.parse(scenario).check());

    assertThat(result.outcome()).isEqualTo(Outcome.FAILED);
    assertThat(result.number("simulated_ns")).isLessThan(21e6);
    assertThat(Runs.text(result, "bottleneck.resource")).isEqualTo("retransmit");
    assertThat(Runs.number(result, "bottleneck.utilization.retransmit")).isGreaterThan(0.8);
    assertThat(Runs.text(result, "bottleneck.explanation")).contains("cut short");
    assertThat(Runs.number(result, "duration_ns")).isLessThan(400_000);

    Result outlasted =
        Runner.run(ScenarioSource.parse(scenario).with("time_limit", "10ms").check());
    assertThat(outlasted.fields().findingTexts(Finding.Kind.WARNING))
        .anyMatch(text -> text.startsWith("workloads.late"))
        .noneMatch(text -> text.startsWith("workloads.w"));
  }
}

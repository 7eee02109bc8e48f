package org.hcasim.lab.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.report.run.RunPage;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostLabelsTest {
  private static final ScenarioSource LABELLED =
      ScenarioSource.parse(
          """
          {"hosts": {
             "node": {"count": 12, "adapter": "connectx-6", "adapters_per_host": 2, "ports_per_adapter": 2,
                      "jitter": "busy",
                      "labels": [{"host": "gpu07", "ports": ["ib0", "ib1", "ib2", "ib3"]}, {"host": "$1 <b>\\\\"}]},
             "node2": {"adapter": "connectx-6", "labels": [{"host": "store"}]}},
           "workloads": {"w": {"from": "node[0]", "to": "node2", "size": "64KiB", "messages_per_qp": 300}}}
          """);
  private static final HostLabels LABELS = new HostLabels(LABELLED.check().toJson());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          The memory of node[0].         | The memory of node[0] (gpu07).
          leaf -> node[0]:1 sends        | leaf -> node[0]:1 (gpu07 ib1) sends
          node[0] adapter 1 to node2     | node[0] adapter 1 (gpu07 ib2) to node2 (store)
          node[1] adapter 1 (QP 7)       | node[1] adapter 1 ($1 <b>\\, QP 7)
          node[0]: it waits              | node[0] (gpu07): it waits
          node[10] and node[2]:1 (QP 7)  | node[10] and node[2]:1 (QP 7)
          hosts.node2.pcie or node2.gpus | hosts.node2.pcie or node2.gpus
          a node, node22 or node2-leaf   | a node, node22 or node2-leaf
          """)
  void aLabelFollowsEachNameOfAHostButNoPath(String sentence, String labelled) {
    assertThat(LABELS.addedTo(sentence)).isEqualTo(labelled);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          receiver | The receiver is slow: the thread of receiver. | The receiver is slow: the thread of receiver (gpu07).
          link     | The link link -> switch                       | The link link (gpu07) -> switch
          a        | For a firmer verdict on a -> switch           | For a firmer verdict on a (gpu07) -> switch
          """)
  void aWordThatIsAlsoAHostsNameGetsNoLabel(String group, String sentence, String labelled) {
    String scenario =
        "{\"hosts\": {\"%s\": {\"labels\": [{\"host\": \"gpu07\"}]}}}".formatted(group);
    assertThat(new HostLabels(ScenarioSource.parse(scenario).input().toJson()).addedTo(sentence))
        .isEqualTo(labelled);
  }

  @Test
  void labelsChangeTheWordsAndNoFigure() {
    Result with = Runner.run(LABELLED.check());
    Result without = Runner.run(LABELLED.with("hosts.*.labels", "null").check());

    assertThat(with.at("workloads.w.bottleneck.explanation").asText())
        .containsPattern("node\\[0]:0 \\(gpu07 ib0\\)|node2 \\(store\\)");
    for (String path : List.of("latency_ns", "flows", "bottleneck.where")) {
      assertThat(with.at("workloads.w." + path)).isEqualTo(without.at("workloads.w." + path));
    }
    assertThat(RunPage.html(with, new Judgement(with.outcome(), List.of())))
        .contains("node[0]: gpu07; :0 ib0, :1 ib1")
        .doesNotContain("$1 <b>");
  }

  @Test
  void aFailureNamesTheHost() {
    Result failed =
        Runner.run(
            LABELLED
                .with("faults", "[{\"at\": \"5us\", \"link\": \"node2\", \"action\": \"down\"}]")
                .check());
    assertThat(failed.fields().reason()).get().asString().contains("node[0] (gpu07");
  }

  @ParameterizedTest
  @CsvSource({
    "hosts.node.count=1, 'names 2 hosts, but the group''s count is 1'",
    "hosts.node.adapters_per_host=1, 'names 4 ports, but the host has 2'"
  })
  void aLabelOfNothingIsRefused(String change, String reason) {
    assertThatThrownBy(() -> LABELLED.withAll(List.of(change)).check())
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("hosts.node.labels", reason);
  }
}

package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A workload of real programs beside another workload. */
class ProgramsTogetherTest {
  @TempDir Path folder;

  @Test
  void connectedProgramsThatRetransmitDifferentlyAreReportedOnce() throws IOException {
    assertThat(retransmitFindings("go_back_n")).isEmpty();
    assertThat(retransmitFindings("selective"))
        .singleElement()
        .asString()
        .contains("workloads.a.qp.retransmit is selective", "workloads.b", "go_back_n");
  }

  private List<String> retransmitFindings(String way) throws IOException {
    Programs.require("ibv_rc_pingpong");
    JsonNode result =
        run(
            """
            "a": {"programs": [{"on": "node[0]", "command": ["ibv_rc_pingpong", "-n", 5]}], "qp": {"retransmit": "%s"}},
            "b": {"programs": [{"on": "node[1]", "command": ["ibv_rc_pingpong", "-n", 5, "node-0"]}]}
            """
                .formatted(way));
    assertThat(result.path("outcome").asText()).isEqualTo("completed");
    return Programs.findings(result).stream().filter(text -> text.contains("connect")).toList();
  }

  @Test
  void aProgramsOverrunIsLeftToItBesideABuiltInWorkload() throws IOException {
    JsonNode result = overrunBeside("");

    assertThat(result.at("/workloads/a/programs/0/exit_status").asInt(-1)).isZero();
    assertThat(result.path("outcome").asText()).isEqualTo("completed");
    assertThat(Programs.findings(result))
        .anyMatch(
            text ->
                text.contains("overran")
                    && text.contains(
                        "Raise the cqe argument of ibv_create_cq (cq.entries in a built-in workload)"));
  }

  @Test
  void aBuiltInWorkloadsOverrunStillFailsTheRun() throws IOException {
    JsonNode result =
        overrunBeside(
            ", \"depth\": 128, \"post_list\": 128, \"size\": 8, \"cq\": {\"entries\": 1}");

    assertThat(result.path("outcome").asText()).isEqualTo("failed");
  }

  /** The program exits with 0 once it has had the asynchronous event. */
  private JsonNode overrunBeside(String keys) throws IOException {
    return run(
        """
        "a": {"programs": [{"on": "node[0]", "command": ["%s", "overrun"]}]},
        "b": {"from": "node[0]", "to": "node[1]", "messages_per_qp": 256%s}
        """
            .formatted(Programs.compiled("services", "-libverbs"), keys));
  }

  private JsonNode run(String workloads) throws IOException {
    Path scenario =
        Files.writeString(
            folder.resolve("s.json"),
            """
            {"hosts": {"node": {"count": 2, "adapter": "connectx-5"}},
             "fabric": {"layer": "ib", "rate": "100Gbps"}, "workloads": {%s}}
            """
                .formatted(workloads));
    return Invocation.of(
            "run", scenario, "--allow-programs", "--json", "--out", folder.resolve("out"))
        .json();
  }
}

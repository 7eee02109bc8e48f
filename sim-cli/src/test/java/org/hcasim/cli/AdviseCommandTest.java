package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviseCommandTest {
  @TempDir Path temp;

  private Path scenario(String name, String workload) throws IOException {
    return Files.writeString(
        temp.resolve("s.json"),
        """
        {"hosts": {"a": {"adapter": "connectx-6"}, "b": {"adapter": "connectx-6"}},
         "fabric": {"layer": "roce", "rate": "100Gbps"},
         "workloads": {"%s": {"from": "a", "to": "b", "messages_per_qp": 200, %s}}}
        """
            .formatted(name, workload));
  }

  private Invocation advise(String workload, String... flags) throws IOException {
    return Studies.run(
        List.of(
            "advise", scenario("w", workload).toString(), "--out", temp.resolve("out").toString()),
        flags);
  }

  @Test
  void eachFigureIsThatOfARunWithItsKeys() throws IOException {
    Invocation advise = advise("'depth': 2", "--json", "--max-runs=20");
    JsonNode json = advise.json();

    assertThat(advise.status()).isZero();
    assertThat(json.get("goal").asText()).isEqualTo("workloads.w.gbps");
    assertThat(json.get("runs").asInt()).isLessThanOrEqualTo(20);
    assertThat(json.at("/changes/0/kind").asText()).isEqualTo("software");
    assertThat(json.at("/changes/0/set/workloads.w.depth").asInt()).isGreaterThan(2);
    assertThat(json.at("/changes/0/costs").findValuesAsText("what")).contains("send buffers");
    assertThat(json.get("changes").findValues("value").stream().map(JsonNode::asDouble).toList())
        .isSortedAccordingTo(Comparator.reverseOrder())
        .allMatch(value -> value > json.get("base").asDouble());
    for (JsonNode change :
        List.of(json.at("/changes/0"), json.at("/changes/1"), json.at("/steps/1"))) {
      List<String> run =
          new ArrayList<>(
              List.of("run", temp.resolve("s.json").toString(), "--json", "--out", temp + "/run"));
      change
          .get("set")
          .forEachEntry((path, value) -> run.add("--set=" + path + "=" + value.asText()));
      assertThat(Studies.run(run).json().at("/workloads/w/gbps").asDouble())
          .isEqualTo(change.get("value").asDouble());
    }
    assertThat(temp.resolve("out/advice.json")).hasContent(advise.out());
  }

  @Test
  void saysWhenAChangeGoesBeyondTheAdapter() throws IOException {
    String out =
        advise("'size': '64KiB'", "--set=hosts.*.adapter=connectx-5", "--max-runs=3").out();

    assertThat(out.replace('\n', ' '))
        .contains(
            "In a change below, fabric.rate is 200Gbps, but a real connectx-5 stops at 100Gbps");
  }

  @Test
  void followsTheBestChangeToTheNextLimit() throws IOException {
    JsonNode steps = advise("'depth': 2", "--json", "--max-runs=20").json().get("steps");
    JsonNode last = steps.get(steps.size() - 1);

    assertThat(steps.findValuesAsText("bottleneck")).contains("link");
    assertThat(last.get("value").asDouble()).isGreaterThan(100);
    assertThat(last.get("kind").asText()).isEqualTo("hardware");
  }

  @Test
  void theAnswerIsTheSameOnAnyNumberOfCores() throws IOException {
    assertThat(advise("'depth': 2", "--jobs=1", "--max-runs=4").out())
        .isEqualTo(advise("'depth': 2", "--jobs=3", "--max-runs=4").out())
        .contains("4 runs, as many as --max-runs allows");
  }

  @Test
  void aLatencyIsLoweredAndTheLostRateIsShown() throws IOException {
    Invocation advise = advise("'depth': 8", "--goal=workloads.w.latency_ns.p99", "--max-runs=12");

    assertThat(advise.out()).contains("lower workloads.w.depth", "costs: w.gbps from");
    assertThat(temp.resolve("out/report.html")).content().contains("--set workloads.w.depth");
  }

  @Test
  void saysSoWhenNothingHelps() throws IOException {
    String lightLoad = "'arrival': {'rate': '10000/s'}";
    Invocation advise = advise(lightLoad);

    assertThat(advise.status()).isZero();
    assertThat(advise.out())
        .startsWith("Nothing that was tried improves w.gbps")
        .contains("offered_load");
    assertThat(advise(lightLoad, "--json").json().get("changes")).isEmpty();
  }

  @Test
  void aFailedRunIsMendedOrGivesItsStatus() throws IOException {
    Invocation mended = advise("'signal_every': 5, 'qp': {'max_send_wr': 4}", "--max-runs=3");
    Invocation hopeless =
        advise(
            "'depth': 2",
            "--max-runs=3",
            "--set=faults=[{'at':0,'host':'a','action':'stop_polling'}]");

    assertThat(mended.status()).isZero();
    assertThat(mended.out())
        .startsWith(
            "The scenario does not complete. It does if you lower workloads.w.signal_every");
    assertThat(hopeless.status()).isEqualTo(3);
    assertThat(hopeless.out()).contains("nothing that was tried mends that");
  }

  /** A ring of 16 takes 30 steps for a small all-reduce, and a tree about 8. */
  @Test
  void aCollectiveTriesOtherAlgorithmsOnlyForAGoalOfTheWholeCollective() throws IOException {
    Path file =
        Files.writeString(
            temp.resolve("s.json"),
            """
            {"hosts": {"node": {"count": 16, "adapter": "connectx-6", "gpus": {}}},
             "workloads": {"w": {"pattern": "collective", "from": "node", "size": "1KiB",
                                 "messages_per_qp": 1, "collective": {"algorithm": "ring"}}}}
            """);

    String goal = "workloads.w.collective.busbw_gbps";
    Path out = temp.resolve("out");

    JsonNode json =
        Invocation.of("advise", file, "--json", "--goal", goal, "--max-runs=6", "--out", out)
            .json();

    assertThat(Invocation.of("advise", file, "--max-runs=6", "--out", out).out())
        .contains("w.gbps", goal)
        .doesNotContain("collective.algorithm");
    assertThat(json.at("/changes/0/set/workloads.w.collective.algorithm").asText())
        .isEqualTo("tree");
  }

  @Test
  void optionsAreQuotedForAShell() throws IOException {
    Path scenario = scenario("it's $x", "'depth': 2");

    assertThat(
            Invocation.of("advise", scenario, "--max-runs=2", "--out", temp.resolve("out")).out())
        .contains("--set 'workloads.it'\\''s $x.depth=");
  }

  @ParameterizedTest
  @CsvSource({
    "--goal=workloads.w.gpbs, gbps",
    "--goal=workloads.w.posted, neither more nor less",
    "--goal=workloads.w.latency_ns, p99",
    "--minimize=workloads.w.gbps, more of it is better",
    "--max-runs=1, from 2 to"
  })
  void badInputIsRefusedBeforeAnyRun(String flag, String cause) throws IOException {
    Invocation advise = advise("'depth': 2", flag);

    assertThat(advise.status()).isEqualTo(2);
    assertThat(advise.err()).contains(cause);
    assertThat(temp.resolve("out")).doesNotExist();
  }
}

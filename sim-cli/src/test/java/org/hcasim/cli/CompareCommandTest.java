package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareCommandTest {
  @TempDir Path temp;
  private Path scenario;

  @BeforeEach
  void writeScenario() throws IOException {
    scenario = Studies.scenario(temp.resolve("s.json"), "");
  }

  @Test
  void aLongerCableShowsInTheNetworkAndAckStages() {
    Invocation compare =
        Invocation.of(
            "compare",
            scenario,
            "--out",
            temp,
            "--set",
            "workloads.w.depth=1",
            "--set",
            "fabric.link_delay=10ns",
            "--change",
            "fabric.link_delay=1010ns");

    assertThat(compare.status()).isZero();
    // Two cables each way, each 1 us longer.
    assertThat(compare.out())
        .containsPattern("fabric.link_delay +10ns +1.01us")
        .contains("network (+2 us)", "ack (+2 us)", "The bottleneck is window in both.")
        .doesNotContain("workloads.w.depth  ");
    assertThat(temp.resolve("report.html")).exists();
  }

  @Test
  void aScenarioIsTheSameAsItsStoredResult() {
    Invocation.of("run", scenario, "--out", temp.resolve("run"));

    assertThat(Invocation.of("compare", scenario, temp.resolve("run"), "--out", temp).out())
        .contains("No input differs.", "throughput stays at")
        .doesNotContain("Stages that moved", "Counters that moved");
    assertThat(
            Invocation.of("compare", temp.resolve("run/result.json"), "--change", "seed=2").err())
        .contains("this is a result");
  }

  @Test
  void everyInputThatDiffersComesFirst() {
    List<String> words =
        List.of(
            "compare",
            scenario.toString(),
            "--out",
            temp.toString(),
            "--change",
            "hosts.*.adapter=thor",
            "--change",
            "hosts.b.cpu.poll_cost=77ns");
    JsonNode json = Studies.run(words, "--json").json();
    List<String> inputs = json.get("inputs").findValuesAsText("path");
    String text = Studies.run(words).out();

    assertThat(inputs)
        .hasSizeGreaterThan(12)
        .contains("hosts.a.adapter.profile", "hosts.b.adapter.profile", "hosts.b.cpu.poll_cost");
    assertThat(text.substring(text.indexOf("Inputs that differ"), text.indexOf("in B, throughput")))
        .contains(inputs);
    assertThat(json.get("values").findValuesAsText("path")).contains("workloads.w.gbps");
    assertThat(json.at("/b/scenario/hosts/b/cpu/poll_cost").asText()).isEqualTo("77ns");
  }

  @Test
  void jobsLimitsTheRunsAndChangesNoWord() {
    List<String> words =
        List.of("compare", scenario.toString(), "--change=fabric.mtu=4096", "--out=" + temp);

    assertThat(Studies.run(words, "--jobs=1").out())
        .contains("over the whole spread")
        .isEqualTo(Studies.run(words, "--jobs=3").out());
    assertThat(Studies.run(words, "--jobs=0").err()).contains("--jobs must be from 1");
  }

  @Test
  void leadsWithAFailure() {
    assertThat(
            Invocation.of(
                    "compare", scenario, "--change", "workloads.w.signal_every=0", "--out", temp)
                .out())
        .contains("The outcome of A is completed, and that of B is failed.\nIn B: ")
        .doesNotContainPattern("[+-][\\d.]+%");
  }
}

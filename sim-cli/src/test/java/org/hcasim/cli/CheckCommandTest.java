package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

class CheckCommandTest {
  @TempDir Path temp;
  private Path folder;
  private Path scenario;
  private Path baseline;

  @BeforeEach
  void writeScenario() throws IOException {
    folder = temp.resolve("scenarios");
    scenario =
        Studies.scenario(folder.resolve("deep/s.json"), "'expect': {'workloads.w.messages': 500},");
    baseline = folder.resolve("baselines/s.json");
  }

  private Invocation check(String... flags) {
    return Studies.run(
        List.of("check", folder.toString(), "--baseline", baseline.getParent().toString()), flags);
  }

  private static void edit(Path file, String from, String to) throws IOException {
    assertThat(file).content().containsPattern(from);
    Files.writeString(file, Files.readString(file).replaceFirst(from, to));
  }

  @Test
  void aMissingBaselineDoesNotPassUntilItIsWritten() {
    assertThat(check().status()).isEqualTo(1);
    assertThat(check().out()).contains("no baseline", "--update");
    assertThat(check("--update").out()).contains("1 updated");
    assertThat(check().status()).isZero();
    assertThat(Invocation.of("check", scenario, "--baseline", baseline.getParent()).status())
        .isZero();
    assertThat(baseline).content().doesNotContain("\"scenario\"").hasSizeLessThan(14_000);
  }

  @Test
  void theOutputOfEarlierCommandsIsPassedOver() {
    Invocation.of("run", scenario, "--trace", "--out", folder.resolve("first"));
    Invocation.of("run", scenario, "--out", folder.resolve("second"));
    Invocation.of("sweep", scenario, "--seeds", 2, "--out", folder.resolve("sweep"));

    Invocation check = check("--update");

    assertThat(check.status()).isZero();
    assertThat(check.out()).contains("1 updated").doesNotContain("skipped");
  }

  @Test
  void aMissedExpectationComesWithItsUnitAndItsCause() throws IOException {
    Studies.scenario(scenario, "'expect': {'workloads.w.latency_ns.p99': {'max': '10us'}},");

    // 64 messages of 4 KiB queue for a link that takes 355 ns for each.
    assertThat(Invocation.of("check", scenario).out())
        .containsPattern("p99 is 22\\d{3}\\S* \\(22\\.\\d+ us\\), expected at most 10us")
        .contains(
            "the longest stages of w are, on average, queue ", "the bottleneck of w is link: ");
  }

  @Test
  void largeChangesAreListedBeforeSmallOnes() throws IOException {
    check("--update");
    edit(scenario, "\"mtu\"", "\"link_delay\": \"100ns\", \"mtu\"");

    assertThat(check().out()).containsSubsequence("stages_ns.network", "workloads.w.gbps");
  }

  @Test
  void anEmptyFolderDoesNotPass() throws IOException {
    Files.delete(scenario);
    assertThat(check().status()).isEqualTo(2);
    Files.writeString(folder.resolve("profile.json"), "{\"profile\": \"connectx-5\"}");
    assertThat(check().status()).isEqualTo(2);
  }

  @Test
  void showsWhatMovedButIgnoresTheScenarioItself() throws IOException {
    check("--update");
    Studies.scenario(scenario, "'description': 'reworded',");
    assertThat(check().status()).isZero();

    edit(scenario, "\"mtu\": 1024", "\"mtu\": 2048");
    Invocation moved =
        check(
            "--tolerance",
            "workloads=any",
            "--tolerance",
            "simulated_ns=any",
            "--tolerance",
            "hosts=any");
    assertThat(moved.status()).isEqualTo(1);
    assertThat(moved.out()).contains("fabric.counters.data_packets: 2000 -> 1000 (-50%)");
  }

  @Test
  void aFailureListsEveryInputThatDiffersBeforeTheValues() throws IOException {
    check("--update");
    edit(scenario, "connectx-5", "thor");
    edit(scenario, "\"mtu\": 1024", "\"mtu\": 2048");
    JsonNode json = check("--json").json();
    List<String> inputs = json.at("/scenarios/0/inputs").findValuesAsText("path");
    List<String> lines = check().out().lines().skip(1).toList();

    assertThat(json.get("exit_status").asInt()).isEqualTo(1);
    assertThat(json.at("/scenarios/0/values").findValuesAsText("path")).contains("simulated_ns");
    assertThat(inputs).hasSizeGreaterThan(15).contains("fabric.mtu", "hosts.a.adapter.profile");
    assertThat(lines.subList(0, inputs.size()))
        .allMatch(line -> line.startsWith("    input "))
        .contains("    input fabric.mtu: 1KiB -> 2KiB");
  }

  @Test
  void anInputThatMovesNoValuePasses() throws IOException {
    check("--update");
    edit(scenario, "'expect'", "'time_limit': '9s', 'expect'");

    assertThat(check().out()).contains("1 passed").doesNotContain("input");
  }

  @Test
  void aBaselineNamesNoFolder() throws IOException {
    Files.writeString(scenario.resolveSibling("t.csv"), "time,from,to,op,size\n0ns,a,b,write,64\n");
    Studies.scenario(scenario, "");
    edit(scenario, "\"from.*64", "'pattern': 'trace', 'trace': 't.csv'");
    check("--update");

    assertThat(baseline).content().contains("t.csv").doesNotContain(temp.toString());
  }

  @Test
  void theLastToleranceThatCoversAValueCounts() throws IOException {
    check("--update");
    edit(baseline, "\"messages\": 500", "\"messages\": 510");

    assertThat(check().out()).contains("workloads.w.messages: 510 -> 500 (-2%)");
    assertThat(check("--tolerance", "1.9%").out()).contains("allowed 1.9%");
    assertThat(check("--tolerance", "2%").status()).isZero();
    assertThat(check("--tolerance", "2%", "--tolerance", "workloads.*.messages=9").status())
        .isEqualTo(1);
    assertThat(check("--tolerance", "workloads.*.messages=10").status()).isZero();
    assertThat(check("--tolerance", "workload=5%").err()).contains("\"workload\" covered no value");
  }

  @Test
  void anUpdateStoresTolerancesAndKeepsThem() throws IOException {
    check("--update", "--tolerance", "workloads.w.messages=2%");
    check("--update");
    edit(baseline, "\"messages\": 500", "\"messages\": 510");

    assertThat(check().out()).contains("within tolerance");
  }

  @Test
  void aTimelineAndACounterThatWasZeroAreComparedToo() throws IOException {
    check("--update");
    edit(baseline, "\"crc32\":\"\\w+\"", "\"crc32\":\"0\"");
    edit(baseline, "\"data_packets\"", "\"drops\": 3, \"data_packets\"");

    assertThat(check().out())
        .contains("timeline.gbps.crc32: 0 ->", "fabric.counters.drops: 3 -> 0");
  }

  @Test
  void aScenarioThatMissesItsExpectationGetsNoBaseline() throws IOException {
    edit(scenario, "messages': 500", "messages': 501");

    assertThat(check("--update").status()).isEqualTo(1);
    assertThat(baseline).doesNotExist();
  }

  @Test
  void refusesANewerBaselineAndTwoScenariosThatWouldShareOne() throws IOException {
    check("--update");
    edit(baseline, "\"format\": 1", "\"format\": 2");
    assertThat(check("--update").out()).contains("needs a newer hcasim");
    assertThat(baseline).content().contains("\"format\": 2");

    Studies.scenario(folder.resolve("s.json"), "");
    assertThat(check().err()).contains("would share the baseline");
  }

  @Test
  void writesJUnitXmlWithACaseForEachFile() throws Exception {
    Studies.scenario(
        folder.resolve("<missed> & \"so\".json"), "'expect': {'workloads.w.gbps': {'min': 101}},");
    Studies.scenario(folder.resolve("late.json"), "'time_limit': '1us',");
    Files.writeString(folder.resolve("broken.json"), "{\"hosts\": \u0001");
    Path xml = temp.resolve("junit.xml");

    assertThat(Invocation.of("check", folder.resolve("late.json")).status()).isEqualTo(3);
    assertThat(Invocation.of("check", folder, "--junit", xml).status()).isEqualTo(2);
    Element suite =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(xml.toFile())
            .getDocumentElement();
    assertThat(List.of("tests", "failures", "errors"))
        .map(suite::getAttribute)
        .containsExactly("4", "2", "1");
    Element first = (Element) suite.getElementsByTagName("testcase").item(0);
    assertThat(first.getAttribute("name")).endsWith("<missed> & \"so\".json");
    assertThat(first.getTextContent()).contains("expected at least 101");
  }
}

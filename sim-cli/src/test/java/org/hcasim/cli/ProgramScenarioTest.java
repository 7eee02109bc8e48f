package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hcasim.lab.api.ScenarioException;
import org.hcasim.lab.api.Simulation;
import org.hcasim.lab.output.ExitStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The keys {@code programs}, {@code variables} and {@code metrics}, in every command. */
class ProgramScenarioTest {
  private static final String SQUARE =
      """
      "programs": [{"on": "node[0]", "command": ["sh", "square.sh", "${x}"]}],
      "variables": {"x": 3}, "metrics": {"square": "^is (\\\\d+)$"}
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run FILE --out OUT",
        "sweep FILE --vary workloads.w.variables.x=1,2 --out OUT",
        "tune FILE --vary workloads.w.variables.x=1..3 --maximize workloads.w.metrics.square --out OUT",
        "compare FILE --change workloads.w.variables.x=4 --out OUT",
        "check FILE",
        "advise FILE --goal workloads.w.gbps --out OUT"
      })
  void everyCommandNeedsPermission(String line) throws IOException {
    Path file = square();

    Invocation refused = invoke(line, file);
    assertThat(refused.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(refused.out() + refused.err()).contains("workloads.w.programs", "--allow-programs");
    assertThat(folder.resolve("ran")).doesNotExist();

    Programs.require("sh");
    Invocation allowed = invoke(line + " --allow-programs", file);
    // advise finds no traffic to improve.
    assertThat(allowed.status())
        .as(allowed.out() + allowed.err())
        .isEqualTo(line.startsWith("advise") ? ExitStatus.BAD_INPUT : ExitStatus.DONE);
    assertThat(folder.resolve("ran")).exists();
  }

  @Test
  void adviseTakesAMetricAsItsGoalInEitherDirection() throws IOException {
    Programs.require("ib_write_bw");
    String perftest = "'ib_write_bw', '-s', '64', '-t', '${depth}', '-n', '50', '-F'";
    Path file =
        scenario(
            """
            "programs": [{"on": "node[0]", "command": [%s]}, {"on": "node[1]", "command": [%s, "node-0"]}],
            "variables": {"depth": 1}, "metrics": {"mpps": "^ 64 .* ([0-9.]+)[^0-9.]*?$"}
            """
                .formatted(perftest, perftest));
    String advise = "advise FILE --allow-programs --max-runs 2 --out OUT ";

    assertThat(invoke(advise + "--goal workloads.w.metrics.mpps", file).out().replace('\n', ' '))
        .startsWith("w.metrics.mpps goes from")
        .contains("no key does it: keep more requests in flight", "taken to be better");
    assertThat(invoke(advise + "--minimize workloads.w.metrics.mpps", file).out())
        .startsWith("Nothing that was tried improves w.metrics.mpps");
  }

  @Test
  void soDoesTheJavaApi() throws IOException {
    Simulation simulation = Simulation.fromFile(square());

    assertThatThrownBy(simulation::run)
        .isInstanceOf(ScenarioException.class)
        .hasMessageContaining("allowingPrograms");
    assertThat(folder.resolve("ran")).doesNotExist();
    Programs.require("sh");
    assertThat(
            simulation
                .allowingPrograms()
                .with("workloads.w.variables.x", 7)
                .run()
                .number("workloads.w.metrics.square"))
        .isEqualTo(49);
  }

  @Test
  void aSweepRunsAgainWhenTheProgramHasChanged() throws IOException {
    Programs.require("sh");
    Path file = square();
    String sweep = "sweep FILE --allow-programs --vary workloads.w.variables.x=11,12 --out OUT";

    invoke(sweep, file);
    assertThat(folder.resolve("out/sweep.csv")).content().contains(",121", ",144");
    Files.writeString(folder.resolve("square.sh"), "echo is $(($1 * $1 * $1))\n");
    invoke(sweep, file);
    assertThat(folder.resolve("out/sweep.csv")).content().contains(",1331", ",1728");
  }

  @Test
  void eachHostRunsACopyWhoseOutputIsBesideTheResult() throws IOException {
    Programs.require("sh");
    Path file =
        scenario(
            """
            "programs": [{"on": "node[1-3]", "start": "2ms", "env": {"WHO": "${host}"},
                          "command": ["sh", "-c", "sleep ${rank}; echo $WHO $${WHO}; echo oops >&2"]}],
            "variables": {"idle": 1}, "metrics": {"last": "node-(\\\\d)$", "absent": "Gb/s (\\\\d)"}
            """);

    JsonNode result = invoke("run FILE --allow-programs --json --out OUT", file).json();

    JsonNode last = result.at("/workloads/w/programs/2");
    assertThat(last.path("host").asText()).isEqualTo("node[3]");
    assertThat(last.path("command").asText()).startsWith("sh -c sleep 2;");
    assertThat(last.required("exit_status").intValue()).isZero();
    assertThat(last.path("end_ns").asDouble()).isBetween(2.002e9, 2.0021e9);
    assertThat(folder.resolve("out").resolve(last.path("stdout").asText()))
        .hasContent("node-3 node-3");
    assertThat(folder.resolve("out").resolve(last.path("stderr").asText())).hasContent("oops");
    assertThat(result.at("/workloads/w/metrics/last").asInt()).isEqualTo(3);
    assertThat(result.at("/workloads/w/metrics/absent").isNull()).isTrue();
    assertThat(String.join("\n", Programs.findings(result)))
        .contains("metrics.absent matches nothing", "variables.idle has no effect");
  }

  @Test
  void onlyOutputThatAResultNamesIsReplaced() throws IOException {
    Programs.require("sh");
    Path file = square();
    String run = "run FILE --allow-programs --out OUT";
    invoke(run + " --set workloads.w.programs[0].on=node[0-1]", file);
    assertThat(folder.resolve("out/w.1.stdout")).hasContent("is 9");

    assertThat(invoke(run, file).status()).isZero();
    assertThat(folder.resolve("out/w.1.stdout")).doesNotExist();

    Path own = Files.writeString(folder.resolve("out/w.1.stdout"), "mine");
    assertThat(invoke(run, file).err()).contains("will not replace");
    assertThat(own).hasContent("mine");
  }

  @Test
  void aProgramSharesTheLinkWithBuiltInTraffic() throws IOException {
    Programs.require("ib_write_bw");
    Path file =
        Files.writeString(
            folder.resolve("shared.json"),
            """
            {"hosts": {"node": {"count": 3, "adapter": "connectx-5"}},
             "fabric": {"layer": "ib", "rate": "10Gbps"},
             "workloads": {
               "real": {"metrics": {"gbps": "^ 65536 +\\\\d+ +\\\\S+ +(\\\\S+)"}, "programs": [
                 {"on": "node[0]", "command": ["ib_write_bw", "-n", 50, "--report_gbits"]},
                 {"on": "node[1]", "command": ["ib_write_bw", "-n", 50, "--report_gbits", "node-0"]}]},
               "other": {"from": "node[2]", "to": "node[0]", "size": "64KiB", "duration": "8ms"}}}
            """);

    String run = "run FILE --allow-programs --json --out OUT";
    JsonNode alone = invoke(run, file).json().at("/workloads/real");
    String together = " --set workloads.other.start=" + alone.findValue("start_ns").asLong() + "ns";
    JsonNode real = invoke(run + together, file).json().at("/workloads/real");

    // Of 10 Gb/s, 8 are data.
    assertThat(alone.at("/metrics/gbps").asDouble()).isBetween(7.5, 8.0);

    assertThat(real.at("/metrics/gbps").asDouble()).as("half the link").isBetween(3.6, 5.2);
    assertThat(real.path("gbps").asDouble()).isBetween(3.6, 5.2);
  }

  @Test
  void aProgramCanRetransmitSelectively() throws IOException {
    Programs.require("ib_write_bw");
    Path file =
        Files.writeString(
            folder.resolve("sprayed.json"),
            """
            {"hosts": {"node": {"count": 2, "adapter": "connectx-7"}},
             "fabric": {"layer": "ib", "rate": "100Gbps", "topology": "links", "routing": "spray",
               "links": [{"from": "node[0]", "to": "a"}, {"from": "node[1]", "to": "b"},
                 {"from": "a", "to": "near"}, {"from": "near", "to": "b"},
                 {"from": "a", "to": "far", "delay": "1us"}, {"from": "far", "to": "b"}]},
             "workloads": {"w": {"programs": [
               {"on": "node[0]", "command": ["ib_write_bw", "-n", 100]},
               {"on": "node[1]", "command": ["ib_write_bw", "-n", 100, "node-0"]}]}}}
            """);
    String run = "run FILE --allow-programs --json --out OUT";

    JsonNode goingBack = invoke(run, file).json();
    JsonNode selective = invoke(run + " --set workloads.w.qp.retransmit=selective", file).json();

    assertThat(goingBack.requiredAt("/workloads/w/gbps").asDouble()).isLessThan(50);
    assertThat(Programs.findings(goingBack))
        .anyMatch(text -> text.contains("Set qp.retransmit to selective"));
    assertThat(selective.at("/workloads/w/gbps").asDouble()).isBetween(85.0, 100.0);
    assertThat(selective.at("/scenario/workloads/w/qp"))
        .hasToString("{\"retransmit\":\"selective\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "depth=4                       | workloads.w.depth: does not go with programs",
        "qp.timeout=4                  | workloads.w.qp.timeout: does not go with programs",
        "memory=far                    | as in programs[0].memory",
        "variables={}                  | unknown variable \"x\"",
        "metrics.square=is             | put the number in parentheses",
        "metrics.square=(              | is not a regular expression",
        "programs=[]                   | at least one program",
        "programs[0].daemon=true       | at least one program that is no daemon",
        "programs[0].command=[]        | name a program",
        "programs[0].command=[\"a b\"] | give each word apart",
        "programs[0].on=nobody         | unknown host group",
        "programs[0].env={\"A=B\":1}   | a name cannot be empty or hold ="
      })
  void badKeysAreRefused(String assignment, String message) throws IOException {
    Invocation run =
        Invocation.of("run", square(), "--allow-programs", "--set", "workloads.w." + assignment);

    assertThat(run.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(run.err()).contains(message);
  }

  @Test
  void commandsAndMetricsPastTheirLimitsAreRefused() throws IOException {
    String run = "run FILE --allow-programs --out OUT";
    String program = "\"programs\": [{\"on\": \"node[0]\", \"command\": [\"true\", \"%s\"]}]";
    String huge =
        program.formatted("${a}".repeat(100_000))
            + ", \"variables\": {\"a\": \""
            + "b".repeat(100_000)
            + "\"}";
    String many =
        IntStream.range(0, 257)
            .mapToObj(i -> "'m" + i + "': '(.)'")
            .collect(Collectors.joining(","));

    assertThat(invoke(run, scenario(huge)).err())
        .contains("programs[0]: its command and env have 10000000006 characters");
    assertThat(invoke(run, scenario(program.formatted("") + ", 'metrics': {" + many + "}")).err())
        .contains("257 metrics are past the limit of 256");
  }

  @Test
  void whatCannotBeDoneForAProgramIsAFinding() throws IOException {
    Programs.require("echo");
    Path file =
        scenario(
            "'programs': [{'on': 'node[0]', 'command': ['echo', '"
                + "a".repeat(60)
                + "']}], 'metrics': {'m': '((.*a){25})b'}");

    JsonNode result =
        invoke("run FILE --allow-programs --json --out OUT --set verify_data=true", file).json();

    assertThat(Programs.findings(result))
        .anyMatch(text -> text.startsWith("workloads.w.metrics.m was given up"))
        .anyMatch(text -> text.startsWith("verify_data has no effect on workloads.w"));
  }

  @Test
  void aFailedCheckNamesTheScriptThatHasChanged() throws IOException {
    Programs.require("sh");
    Path file = square();
    String check = "check FILE --allow-programs --baseline OUT";
    assertThat(invoke(check + " --update", file).status()).isZero();
    assertThat(invoke(check, file).status()).isZero();

    Files.writeString(folder.resolve("square.sh"), "echo is 1\n");

    assertThat(invoke(check, file).out())
        .containsPattern("input program_sha256.*square\\.sh")
        .doesNotContain("same inputs");
  }

  @Test
  void execWritesAScenarioThatGivesTheSameResult() {
    Programs.require("sleep");
    Path file = folder.resolve("emitted.json");

    JsonNode typed =
        Programs.exec("sleep 1", "A=1 sleep 2", "--json", "--emit-scenario", file).json();

    assertThat(invoke("run FILE --allow-programs --json --out OUT", file).json()).isEqualTo(typed);
  }

  @Test
  void anEmittedScenarioFindsItsProgramFromItsOwnFolder() throws IOException {
    Programs.require("sleep");
    Path script = Files.writeString(folder.resolve("nap"), "#!/bin/sh\nsleep 1\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();
    String typed = "./" + Path.of("").toAbsolutePath().relativize(script);
    Path file = folder.resolve("emitted.json");

    Invocation exec = Programs.exec("sleep 1", typed, "--emit-scenario", file);

    assertThat(exec.err()).contains("will run in its folder");
    assertThat(file).content().contains("\"./nap\"", "\"sleep\"");
    assertThat(invoke("run FILE --allow-programs --out OUT", file).status()).isZero();
  }

  private Path square() throws IOException {
    Files.writeString(folder.resolve("square.sh"), ": > ran; echo is $(($1 * $1))\n");
    return scenario(SQUARE);
  }

  private Path scenario(String workload) throws IOException {
    return Files.writeString(
        folder.resolve("scenario.json"),
        "{\"hosts\": {\"node\": {\"count\": 4, \"adapter\": \"connectx-5\"}}, \"workloads\": {\"w\": {"
            + workload
            + "}}}");
  }

  private Invocation invoke(String line, Path file) {
    List<Object> words = new ArrayList<>();
    for (String word : Splitter.on(' ').split(line)) {
      words.add(word.equals("FILE") ? file : word.equals("OUT") ? folder.resolve("out") : word);
    }
    return Invocation.of(words.toArray());
  }
}

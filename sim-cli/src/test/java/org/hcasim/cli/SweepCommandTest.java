package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.hcasim.cli.Studies.DEPTH;
import static org.hcasim.cli.Studies.points;
import static org.hcasim.cli.Studies.rows;
import static org.hcasim.cli.Studies.run;
import static org.hcasim.cli.Studies.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepCommandTest {
  @TempDir Path temp;
  private Path scenario;
  private Path out;
  private Path csv;

  @BeforeEach
  void writeScenario() throws IOException {
    scenario = Studies.scenario(temp.resolve("s.json"), "");
    out = temp.resolve("out");
    csv = out.resolve("sweep.csv");
  }

  @Test
  void aCollectivesTableHasItsBusBandwidth() {
    Invocation sweep =
        run(
            sweep(scenario, out, "--vary", "workloads.w.collective.protocol=ll,simple"),
            "--set=hosts={'n': {'adapter': 'connectx-5', 'count': 2, 'gpus': {}}}",
            "--set=workloads.w={'pattern': 'collective', 'from': 'n', 'size': '64KiB'}");

    assertThat(sweep.out()).containsPattern("protocol +w.gbps +w.collective.busbw_gbps");
  }

  @Test
  void aRowIsWhatRunGivesAndTheSummaryNamesTheKnee() throws IOException {
    Files.writeString(scenario, Files.readString(scenario).replace("500", "4000"));
    Invocation sweep = run(sweep(scenario, out, "--vary", DEPTH + "=1..256*4"));
    Invocation alone =
        Invocation.of("run", scenario, "--set", DEPTH + "=4", "--json", "--out", temp);

    assertThat(sweep.status()).isZero();
    assertThat(rows(csv))
        .extracting(row -> row.get(DEPTH))
        .containsExactly("1", "4", "16", "64", "256");
    assertThat(rows(csv).get(1).get("workloads.w.gbps"))
        .isEqualTo(alone.json().at("/workloads/w/gbps").asText());
    // A 4 KiB write is on the wire for 355 ns and back in some 3 us: 4 are too few, 16 enough.
    assertThat(sweep.out())
        .contains("knee is at depth=16", "window up to depth=4, then link from depth=16");
    assertThat(out.resolve("report.html")).content().contains("knee is at depth");
  }

  @Test
  void theFileIsTheSameWithOneJobWithTwoAndAfterAKill() throws Exception {
    String[] grid = {"--vary", DEPTH + "=1..20,100000", "--vary", "workloads.w.size=64,1K,4K"};
    run(sweep(scenario, temp.resolve("one"), grid), "--jobs", "1");
    run(sweep(scenario, temp.resolve("two"), grid), "--jobs", "2");
    Process doomed = Subprocess.start(Subprocess.command(), sweep(scenario, out, grid));
    while (doomed.isAlive() && points(out).size() < 3) {
      Thread.sleep(2);
    }
    doomed.destroyForcibly().waitFor();
    int saved = points(out).size();

    assertThat(saved).isBetween(3, 62);
    assertThat(csv).doesNotExist();
    assertThat(run(sweep(scenario, out, grid)).out())
        .contains((63 - saved) + " of them still to run");
    assertThat(temp.resolve("two/sweep.csv")).hasSameBinaryContentAs(temp.resolve("one/sweep.csv"));
    assertThat(csv).hasSameBinaryContentAs(temp.resolve("one/sweep.csv"));
  }

  @Test
  void outputDoesNotDependOnTheLocale() throws Exception {
    String[] grid = {"--vary", "fabric.loss=0..0.002+0.001", "--seeds", "2"};
    run(sweep(scenario, out, grid));
    Path other = temp.resolve("turkish");
    List<String> turkish = Subprocess.command("-Duser.language=tr", "-Duser.country=TR");

    assertThat(Subprocess.start(turkish, sweep(scenario, other, grid)).waitFor()).isZero();
    for (String file : List.of("sweep.csv", "means.csv", "report.html")) {
      assertThat(other.resolve(file)).hasSameBinaryContentAs(out.resolve(file));
    }
  }

  @Test
  void reusesOnlyThePointsOfTheSameScenarioThatAreWhole() throws IOException {
    run(sweep(scenario, out, "--vary", DEPTH + "=1,2"));
    List<String> wider = sweep(scenario, out, "--vary", DEPTH + "=1,2,3");

    assertThat(run(wider).out()).contains("3 points, 1 of them still to run");
    Files.writeString(points(out).get(0), "{\"outcome\": \"comp");
    assertThat(run(wider).out()).contains("3 points, 1 of them still to run");
    assertThat(run(wider, "--set", "fabric.mtu=4096").out()).contains("3 points\n");
  }

  @Test
  void reusesNoPointAfterItsTraceIsEdited() throws IOException {
    Path trace =
        Files.writeString(temp.resolve("t.csv"), "time,from,to,op,size\n0ns,a,b,write,64\n");
    List<String> words =
        sweep(
            scenario,
            out,
            "--vary",
            DEPTH + "=1,2",
            "--set",
            "workloads.w={'pattern':'trace','trace':'t.csv'}");
    assertThat(run(words).err()).isEmpty();
    Files.writeString(trace, "time,from,to,op,size\n0ns,a,b,write,128\n");
    run(words);

    assertThat(rows(csv))
        .extracting(row -> row.get("workloads.w.bytes"))
        .containsExactly("128", "128");
  }

  @Test
  void aFailingPointIsARow() throws IOException {
    Invocation sweep =
        run(
            sweep(
                scenario,
                out,
                "--vary",
                DEPTH + "=0,8,100000",
                "--vary",
                "workloads.w.signal_every=1,0"));

    assertThat(sweep.status()).isZero();
    assertThat(rows(csv))
        .extracting(row -> row.get("outcome"))
        .containsExactly("refused", "refused", "completed", "failed", "refused", "refused");
    assertThat(rows(csv).get(4).get("reason"))
        .contains("max_send_wr")
        .doesNotContain(temp.toString());
  }

  @Test
  void seedsGiveStudentsInterval() throws IOException {
    run(sweep(scenario, out, "--seeds", "2", "--set", "fabric.loss=1%"));
    double[] gbps =
        rows(csv).stream()
            .mapToDouble(r -> Double.parseDouble(r.get("workloads.w.gbps")))
            .toArray();
    Map<String, String> means = rows(out.resolve("means.csv")).get(0);

    assertThat(gbps[0]).isNotEqualTo(gbps[1]);
    assertThat(Double.parseDouble(means.get("workloads.w.gbps")))
        .isCloseTo((gbps[0] + gbps[1]) / 2, within(1e-6));
    // From the table of Student's t: 12.706 for one degree of freedom.
    assertThat(Double.parseDouble(means.get("workloads.w.gbps.ci95")) / Math.abs(gbps[0] - gbps[1]))
        .isCloseTo(12.706 / 2, within(1e-3));
  }

  @Test
  void theCommandLineAddsToTheSweepKeyAndOutranksIt() throws IOException {
    Studies.scenario(
        scenario,
        "'sweep': {'fabric.mtu': '1K..2K*2', 'workloads.w.depth': [1, 2], 'workloads.w.op': ['read']},"
            + "'expect': {'workloads.w.gbps': 0},");

    assertThat(
            run(sweep(scenario, out, "--vary", DEPTH + "=8", "--set", "workloads.w.op=send"))
                .status())
        .isZero();
    assertThat(csv)
        .content()
        .startsWith("fabric.mtu,fabric.mtu_bytes,workloads.w.depth,outcome,")
        .contains("\n1K,1024,8,", "\n2K,2048,8,")
        .hasLineCount(3);
  }

  @Test
  void aKeyThatHadNoEffectIsNoted() throws IOException {
    Invocation sweep = run(sweep(scenario, out, "--vary", "workloads.w.receiver.depth=4,8"));

    assertThat(sweep.out()).contains("Note: ", "receiver");
    assertThat(rows(csv)).allSatisfy(row -> assertThat(row.get("caveats")).contains("receiver"));
  }

  @Test
  void theSameFindingOfSeveralRunsIsNotedOnce() {
    Invocation sweep = run(sweep(scenario, out, "--vary", "fabric.loss=1%,2%", "--seeds", "3"));

    assertThat(sweep.out()).containsOnlyOnce("dropped by random loss");
  }

  @Test
  void curvesThatAreStillStraightHaveNoKnee() {
    Invocation sweep =
        run(
            sweep(
                scenario, out, "--vary", DEPTH + "=1..4*2", "--vary", "fabric.link_delay=1us,5us"));

    assertThat(sweep.out())
        .contains("The knee lies past this range on both curves", "past 4")
        .doesNotContain("is at depth");
  }

  @Test
  void theAnswerHoldsOnlyFindingsOfEveryRun() {
    Invocation sweep =
        run(
            sweep(
                scenario,
                out,
                "--vary",
                "fabric.loss=0,1%",
                "--set",
                "workloads.w.qp.timeout=4",
                "--json"));

    assertThat(sweep.json().get("answer").toString()).doesNotContain("no effect", "dropped");
    assertThat(out.resolve("report.html"))
        .content()
        .contains("1 of 2 runs, at loss", "timeout had no effect");
  }

  @Test
  void jsonHasTheKneeAndEachPoint() throws IOException {
    JsonNode json = run(sweep(scenario, out, "--vary", DEPTH + "=1..64*4,100000", "--json")).json();

    assertThat(json.at("/curves/0/form").asText()).isEqualTo("levels_off");
    assertThat(json.at("/curves/0/knee/setting").get(DEPTH).asInt()).isEqualTo(16);
    assertThat(json.at("/points/1/values/workloads.w.gbps").asText())
        .isEqualTo(rows(csv).get(1).get("workloads.w.gbps"));
    assertThat(json.at("/points/4/outcome").asText()).isEqualTo("refused");
    assertThat(json.at("/points/4/values/workloads.w.gbps").isNull()).isTrue();
  }

  @Test
  void aStarChangesEveryGroupAtOnce() throws IOException {
    run(
        sweep(
            scenario,
            out,
            "--vary",
            "hosts.*.adapter=connectx-6,thor",
            "--set",
            "workloads.gone=null",
            "--set",
            "workloads.*.size=64"));
    JsonNode alone =
        Invocation.of(
                "run",
                scenario,
                "--json",
                "--out",
                temp,
                "--set",
                "hosts.a.adapter=thor",
                "--set",
                "hosts.b.adapter=thor",
                "--set",
                "workloads.w.size=64")
            .json();

    assertThat(rows(csv)).hasSize(2);
    assertThat(rows(csv).get(1))
        .containsEntry("hosts.*.adapter", "thor")
        .containsEntry("simulated_ns", alone.get("simulated_ns").asText());
  }

  @Test
  void keysInStepTakeTheirValuesTogether() throws IOException {
    String queue = "workloads.w.qp.max_send_wr";
    run(
        sweep(
            scenario,
            out,
            "--vary",
            "fabric.mtu=1K",
            "--vary",
            DEPTH + "=8,2,4",
            "--in-step",
            queue + "=64,16,16",
            "--in-step",
            "workloads.w.post_list"));

    assertThat(rows(csv))
        .extracting(
            row ->
                Stream.of(DEPTH, queue, "workloads.w.granted.max_send_wr", "workloads.w.post_list")
                    .map(row::get)
                    .toList()
                    .toString())
        .containsExactly("[8, 64, 64, 8]", "[2, 16, 16, 2]", "[4, 16, 16, 4]");
  }

  @Test
  void tuningKeepsKeysInStepWhenItSortsThem() {
    JsonNode best =
        Invocation.of(
                "tune",
                scenario,
                "--out",
                out,
                "--json",
                "--minimize",
                DEPTH,
                "--vary",
                DEPTH + "=8,2",
                "--in-step",
                "workloads.w.qp.max_send_wr=64,16")
            .json()
            .get("best");

    assertThat(best).hasToString("{\"workloads.w.depth\":2,\"workloads.w.qp.max_send_wr\":16}");
  }

  @Test
  void aFormulaStaysText() throws IOException {
    run(sweep(scenario, out, "--vary", "description==1+1,@SUM(A1),-5,</script>"));

    assertThat(rows(csv))
        .extracting(row -> row.get("description"))
        .containsExactly("'=1+1", "'@SUM(A1)", "-5", "</script>");
  }

  @Test
  void refusesAFolderOfANewerFormat() throws IOException {
    Files.createDirectories(out.resolve("points"));
    Files.writeString(out.resolve("points/format.json"), "{\"format\": 2}");

    assertThat(run(sweep(scenario, out, "--seeds", "1")).err()).contains("needs a newer hcasim");
  }

  @Test
  void aMistypedMetricIsRefusedBeforeAnyPointRuns() {
    Invocation sweep = run(sweep(scenario, out, "--seeds", "2", "--metric", "workloads.w.mps"));

    assertThat(sweep.err()).contains("--metric", "did you mean \"mpps\"");
    assertThat(out.resolve("points")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --jobs 1                                            | nothing to sweep
          --vary workloads.w.depht=1,2                        | did you mean "depth"
          --vary hosts.a.adapter=connectx-5,conectx-6         | did you mean "connectx-6"
          --vary workloads.w.depth=1,two                      | "two"
          --vary workloads.w.to=c                             | "c"
          --vary seed=1,2 --seeds 2                           | varied twice
          --vary seed=1,2 --set seed=3                        | both set and varied
          --vary seed=1..1000 --vary workloads.w.depth=1..101 | past the limit of 100000
          --vary hosts.*.count=1,2 --set hosts.a.count=3      | both set and varied
          --vary hosts.a.count=1 --vary hosts.*.count=2       | varied twice
          --vary fabric.mtu=1K,2K --in-step fabric.lanes=1    | 1 value, but fabric.mtu has 2
          --vary fabric.mtu=1K,2K --in-step fabric.mtu        | varied twice
          --vary fabric.mtu=1K,2K --in-step fabric.mut        | did you mean "mtu"
          --vary fabric.lanes=1,2 --in-step seed              | the seed cannot
          --in-step fabric.lanes --vary fabric.mtu=1K         | must come after
          --seeds 2 --jobs 0                                  | --jobs must be
          --seeds 2 --metric workloads.w.gpbs                 | did you mean "gbps"
          --seeds 2 --sbatch=--time=5                         | need --slurm
          --seeds 2 --slurm --sbatch=--array=1-5              | makes the array itself
          --seeds 2 --slurm --sbatch=other.sh                 | one option with its value
          """)
  void refuses(String flags, String cause) {
    Invocation sweep = run(sweep(scenario, out, flags.split(" ")));

    assertThat(sweep.status()).isEqualTo(2);
    assertThat(sweep.err()).contains(cause);
    assertThat(csv).doesNotExist();
  }
}

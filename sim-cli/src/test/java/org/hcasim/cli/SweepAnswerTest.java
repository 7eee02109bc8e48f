package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.hcasim.cli.Studies.DEPTH;
import static org.hcasim.cli.Studies.rows;
import static org.hcasim.cli.Studies.run;
import static org.hcasim.cli.Studies.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a sweep says of its points: the knee, the intervals and the notes. */
class SweepAnswerTest extends WithShortScenario {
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
        .isEqualTo(alone.json().requiredAt("/workloads/w/gbps").asText());
    // A 4 KiB write is on the wire for 355 ns and back in some 3 us: 4 are too few, 16 enough.
    assertThat(sweep.out())
        .contains("knee is at depth=16", "window up to depth=4, then link from depth=16");
    assertThat(out.resolve("report.html")).content().contains("knee is at depth");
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
}

package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.cli.Studies.DEPTH;
import static org.hcasim.cli.Studies.rows;
import static org.hcasim.cli.Studies.run;
import static org.hcasim.cli.Studies.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which points a sweep runs, and the rows that they give. */
class SweepCommandTest extends WithShortScenario {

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

package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.hcasim.cli.Studies.rows;
import static org.hcasim.cli.Studies.run;
import static org.hcasim.cli.Studies.sweep;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.HistogramLogProcessor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** hcasim beside the tools that people use with it: data frames, HdrHistogram and Slurm. */
class OtherToolsTest extends WithShortScenario {
  private static final String SIZE = "workloads.w.size";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "workloads.w.size | 512..2K*2 | _bytes | 512,1024,2048",
        "workloads.w.size | 1K,null | _bytes | 1024,",
        "fabric.link_delay | 500ps,1.5us | _ns | 0.5,1500",
        "fabric.rate | 25G,EDR | _bps | 25000000000,100000000000",
        "workloads.w.arrival.bandwidth | 10G | _bps | 10000000000",
        "workloads.w.arrival.rate | 2Mpps | _hz | 2000000",
        "fabric.loss | 0,0.001% | _number | 0,0.00001",
      })
  void aSweepGivesEachAmountAsANumberToo(String path, String values, String suffix, String numbers)
      throws IOException {
    run(sweep(scenario, out, "--vary", path + "=" + values, "--seeds", "2"));
    String[] expected = numbers.split(",", -1);
    assertThat(rows(out.resolve("means.csv")))
        .map(row -> row.get(path + suffix))
        .containsExactly(expected);
    assertThat(rows(csv).stream().map(row -> row.get(path + suffix)).distinct())
        .containsExactly(expected);
    assertThat(csv).content().startsWith(path + "," + path + suffix + ",seed,outcome,");
  }

  @Test
  void aTuningWritesARowForEachSettingTried() throws IOException {
    Invocation.of(
        "tune",
        scenario,
        "--out",
        out,
        "--vary",
        SIZE + "=1K,2K",
        "--minimize",
        SIZE,
        "--require",
        "workloads.w.bytes>=1000000");
    assertThat(rows(out.resolve("tune.csv")))
        .map(
            row ->
                tuple(
                    row.get(SIZE + "_bytes"),
                    row.get("workloads.w.bytes"),
                    row.get("qualifies"),
                    row.get("best")))
        .containsExactly(
            tuple("1024", "512000", "false", "false"), tuple("2048", "1024000", "true", "true"));
  }

  @ParameterizedTest
  @CsvSource({"'', 530", "-tag v, 30"})
  void hdrHistogramsProcessorReadsTheLog(String flags, int count) throws IOException {
    Invocation.of(
        "run",
        scenario,
        "--out",
        out,
        "--set",
        "workloads.v={'from': 'b', 'to': 'a', 'messages_per_qp': 30}");
    List<String> args = new ArrayList<>(List.of("-i", out + "/latency.hlog", "-o", temp + "/read"));
    args.addAll(flags.isEmpty() ? List.of() : List.of(flags.split(" ")));
    Runnable processor = new HistogramLogProcessor(args.toArray(String[]::new));
    processor.run();
    assertThat(temp.resolve("read.hgrm"))
        .content()
        .containsPattern("Total count += +" + count + "]");
  }

  /** The job is pending at the first look, and runs at the second. */
  @Test
  void theUsersSlurmDefaultsCannotHideAPendingJob() throws Exception {
    program(
        "sbatch",
        """
        [ -z "$SBATCH_WAIT" ] && [ "$SBATCH_ACCOUNT" = lab ] || exit 1
        while [ "${1#-}" != "$1" ]; do shift; done
        printf '%s\\0' "$@" > job
        echo 7
        """);
    program(
        "squeue",
        """
        [ -n "$SQUEUE_STATES$SQUEUE_PARTITION" ] && exit 0
        if [ -e seen ]; then xargs -0 sh < job > /dev/null; else : > seen; echo 7; fi
        """);
    List<String> command = Subprocess.command();
    command.addAll(sweep(scenario, out, "--seeds", "2", "--slurm"));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(temp.toFile()).redirectErrorStream(true);
    builder.environment().put("PATH", temp + ":" + System.getenv("PATH"));
    builder
        .environment()
        .putAll(
            Map.of(
                "SQUEUE_STATES",
                "RUNNING",
                "SQUEUE_PARTITION",
                "gpu",
                "SBATCH_WAIT",
                "1",
                "SBATCH_ACCOUNT",
                "lab"));
    Process process = builder.start();
    List<String> said = process.inputReader().lines().toList();
    assertThat(process.waitFor()).as("%s", said).isZero();
    assertThat(rows(csv)).hasSize(2);
  }

  private void program(String name, String script) throws IOException {
    assertThat(
            Files.writeString(temp.resolve(name), "#!/bin/sh\n" + script)
                .toFile()
                .setExecutable(true))
        .isTrue();
  }
}

package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.cli.Studies.DEPTH;
import static org.hcasim.cli.Studies.points;
import static org.hcasim.cli.Studies.run;
import static org.hcasim.cli.Studies.sweep;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Runs only when asked to, so that a build on a login node submits nothing to a real cluster. */
@EnabledIfEnvironmentVariable(
    named = "HCASIM_TEST_SLURM",
    matches = "1",
    disabledReason = "needs the Slurm that .ci/slurm starts")
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SlurmSweepTest {
  @TempDir Path temp;
  private Path scenario;

  @BeforeEach
  void writeScenario() throws IOException {
    scenario = Studies.scenario(temp.resolve("s.json"), "");
  }

  private static String logs(Path out) throws IOException {
    StringBuilder text = new StringBuilder();
    for (Path file : Studies.children(out.resolve("slurm")).toList()) {
      text.append(file.toString().endsWith(".log") ? Files.readString(file) : "");
    }
    return text.toString();
  }

  @Test
  void twoNodesWriteTheSameFileAndOnlyMissingPointsGoAgain() throws IOException {
    String[] grid = {"--vary", DEPTH + "=0,1..8,100000"};
    Path here = temp.resolve("here");
    run(sweep(scenario, here, grid));
    Path out = temp.resolve("it's $(a) `b` %j; c");
    List<String> onSlurm = sweep(scenario, out, grid);
    onSlurm.addAll(List.of("--slurm", "--points-per-task", "3", "--sbatch=--comment=a b; $(c)"));

    assertThat(run(onSlurm).err()).contains("9 points in 3 tasks");
    assertThat(out.resolve("sweep.csv")).hasSameBinaryContentAs(here.resolve("sweep.csv"));
    assertThat(logs(out)).contains(" on n1,", " on n2,");

    Files.delete(points(out).get(0));
    Files.delete(points(out).get(0));
    Files.delete(out.resolve("sweep.csv"));
    assertThat(run(onSlurm).err()).contains("2 points in 1 task.");
    assertThat(out.resolve("sweep.csv")).hasSameBinaryContentAs(here.resolve("sweep.csv"));
    assertThat(run(onSlurm).err()).isEmpty();
  }

  @Test
  void realProgramsRunOnTheNodes() throws IOException {
    Path programs = ProgramFeaturesTest.pingpong(temp.resolve("programs.json"));
    String[] grid = {"--allow-programs", "--vary", "workloads.w.variables.size=8,4096"};
    run(sweep(programs, temp.resolve("here"), grid));
    List<String> onSlurm = sweep(programs, temp.resolve("out"), grid);
    onSlurm.add("--slurm");

    assertThat(run(onSlurm).status()).isZero();
    assertThat(temp.resolve("out/sweep.csv"))
        .hasSameBinaryContentAs(temp.resolve("here/sweep.csv"))
        .content()
        .contains(",completed,");
  }

  @Test
  void takesUpTheJobOfAKilledCommandAndSaysWhenAJobEndsEarly() throws Exception {
    Path out = temp.resolve("out");
    List<String> held = sweep(scenario, out, "--seeds", "2", "--slurm", "--sbatch=--hold");
    Process first = Subprocess.start(Subprocess.command(), held);
    Path lastJob = out.resolve("slurm/last-job");
    while (first.isAlive() && !Files.exists(lastJob)) {
      Thread.sleep(50);
    }
    first.destroyForcibly().waitFor();
    String job = Files.readString(lastJob).strip();

    Process second = Subprocess.start(Subprocess.command(), held);
    List<String> said =
        second.inputReader().lines().peek(SlurmSweepTest::cancelTheJobNamedIn).toList();

    assertThat(second.waitFor()).isEqualTo(4);
    assertThat(String.join("\n", said))
        .containsSubsequence(
            "job " + job + " still works", "runs 2 points", "ended without 2 points");
    assertThat(out.resolve("sweep.csv")).doesNotExist();
  }

  private static void cancelTheJobNamedIn(String line) {
    if (line.startsWith("Slurm job ")) {
      try {
        new ProcessBuilder("scancel", line.split(" ", 4)[2]).start().onExit().join();
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }
  }

  @Test
  void sbatchGetsTheOptionsAndItsRefusalIsShown() {
    Invocation sweep =
        run(
            sweep(
                scenario,
                temp.resolve("out"),
                "--seeds",
                "2",
                "--slurm",
                "--sbatch=--partition=none"));

    assertThat(sweep.status()).isEqualTo(2);
    assertThat(sweep.err()).containsIgnoringCase("invalid partition");
  }
}

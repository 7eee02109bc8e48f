package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.cli.Studies.DEPTH;
import static org.hcasim.cli.Studies.points;
import static org.hcasim.cli.Studies.rows;
import static org.hcasim.cli.Studies.run;
import static org.hcasim.cli.Studies.sweep;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a sweep's folder keeps, and when a later sweep may use it. */
class SweepFolderTest extends WithShortScenario {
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
  void refusesAFolderOfANewerFormat() throws IOException {
    Files.createDirectories(out.resolve("points"));
    Files.writeString(out.resolve("points/format.json"), "{\"format\": 2}");

    assertThat(run(sweep(scenario, out, "--seeds", "1")).err()).contains("needs a newer hcasim");
  }
}

package org.hcasim.lab.study.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.study.Axis;
import org.hcasim.lab.study.Grid;
import org.hcasim.lab.study.Variants;
import org.hcasim.lab.study.Workers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepTest {
  @TempDir Path temp;

  @Test
  void anotherBuildReusesNoPoint() {
    Variants variants =
        new Variants(
            ScenarioSource.parse(
                "{'hosts': {'n': {'count': 2, 'adapter': 'connectx-5'}},"
                    + " 'workloads': {'w': {'from': 'n[0]', 'to': 'n[1]', 'messages_per_qp': 1}}}"),
            new Grid(List.of(Axis.seeds(2))));
    Sweep first = new Sweep(variants, temp, new Workers(1), "one build");
    first.run(first.missing(), done -> {});

    assertThat(new Sweep(variants, temp, new Workers(1), "one build").missing()).isEmpty();
    assertThat(new Sweep(variants, temp, new Workers(1), "another").missing())
        .containsExactly(0, 1);
  }

  @Test
  void theFingerprintFollowsTheClassesWhereverTheyLie() throws IOException {
    Path loose = Files.createDirectories(temp.resolve("classes/org/hcasim")).resolve("A.class");
    Files.write(loose, new byte[] {1});
    try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(temp.resolve("a.jar")))) {
      jar.putNextEntry(new ZipEntry("org/hcasim/A.class"));
      jar.write(1);
    }
    String packed = BuildFingerprint.of(List.of(temp.resolve("a.jar")));

    assertThat(BuildFingerprint.of(List.of(temp.resolve("classes")))).isEqualTo(packed);
    Files.write(loose, new byte[] {2});
    assertThat(BuildFingerprint.of(List.of(temp.resolve("classes")))).isNotEqualTo(packed);
  }

  @Test
  void theFingerprintFollowsTheLibraryThatProgramsPreload() throws IOException {
    Path source = Files.createDirectories(temp.resolve("org/hcasim")).resolve("post.c");
    Files.writeString(source, "one");
    String before = BuildFingerprint.of(List.of(temp));
    Files.writeString(source, "two");

    assertThat(BuildFingerprint.of(List.of(temp))).isNotEqualTo(before);
  }

  @Test
  void aSlurmTaskRunsKeysInStep() throws IOException {
    ScenarioSource source =
        ScenarioSource.parse(
            "{'hosts': {'a': {'adapter': 'thor'}, 'b': {'adapter': 'thor'}}, 'workloads': {'w': {'from': 'a', 'to': 'b', 'messages_per_qp': 9}}}");
    Grid grid =
        new Grid(List.of(Axis.parse("workloads.*.depth=1,2").andInStep("workloads.w.size=64,128")));
    Sweep sweep = new Sweep(new Variants(source, grid), temp, new Workers(1));
    Path batch =
        Files.writeString(temp.resolve("batch.json"), SlurmBatch.text(sweep, sweep.missing(), 2));

    assertThat(SlurmBatch.runTask(batch, 0, new Workers(1), false)).isEqualTo(2);
    assertThat(sweep.row(List.of(1)).text("workloads.w.bytes")).isEqualTo("1152");
  }

  @Test
  void aKneeBoundsTheBestStretchAndNamesEachSide() {
    double[] values = {10, 50, 96, Double.NaN, 100, 99, 60};
    List<String> limits = List.of("window", "window", "window", "", "link", "link", "cache");
    List<SweepPoint> points =
        IntStream.range(0, values.length)
            .mapToObj(
                i ->
                    new SweepPoint(
                        List.of(i),
                        "",
                        "",
                        List.of(new Estimate(values[i], 0)),
                        List.of(limits.get(i))))
            .toList();

    Curve curve = new Curve("", points, Axis.parse("x=1..7"), 0);

    assertThat(curve.knee(0, true))
        .isEqualTo(
            new Knee(Knee.Form.LEVELS_OFF, points.get(2), points.get(5), points.get(6), 100));
    assertThat(curve.stretches(0))
        .containsExactly(
            new Curve.Stretch("window", points.get(0), points.get(2)),
            new Curve.Stretch("link", points.get(4), points.get(5)),
            new Curve.Stretch("cache", points.get(6), points.get(6)));
  }
}

package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.hcasim.lab.api.Simulation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of file that release 1 stored opens, and all of it is used. */
class ReleasedFilesTest {
  private static final Path ONE_AT_A_TIME = Release.file("scenarios/one-at-a-time.json");

  @TempDir Path folder;

  static List<Path> scenarios() throws IOException {
    try (Stream<Path> files = Files.list(Release.file("scenarios"))) {
      return files.filter(file -> file.toString().endsWith(".json")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void aScenarioRunsAndMeetsItsExpectations(Path scenario) {
    Invocation run = succeeds("run", scenario, "--json", "--out", folder);

    assertThat(run.json().get("workloads").fieldNames())
        .toIterable()
        .containsExactlyElementsOf(() -> Release.json(scenario).get("workloads").fieldNames());
  }

  @Test
  void theScenarioInAResultRunsAgainWithEveryValueKept() throws IOException {
    JsonNode stored = Release.json(Release.file("run/result.json")).get("scenario");
    Path scenario = Files.writeString(folder.resolve("again.json"), stored.toString());

    JsonNode again = succeeds("run", scenario, "--json", "--out", folder.resolve("out")).json();

    assertHolds(again.get("scenario"), stored, "scenario");
  }

  @Test
  void aResultCanBeComparedWithANewRun() {
    JsonNode stored = Release.json(Release.file("run/result.json"));

    Invocation compared =
        succeeds(
            "compare",
            Release.file("run"),
            Release.file("scenarios/every-field.json"),
            "--change=workloads.incast.depth=1",
            "--out",
            folder);

    assertThat(compared.out())
        .contains("workloads.incast.depth")
        .contains(String.format("%.4g", stored.at("/workloads/incast/gbps").asDouble()));
  }

  @Test
  void aRunsFolderTakesANewRun() throws IOException {
    Path run = Release.copy("run", folder);

    succeeds("run", ONE_AT_A_TIME, "--out", run);

    assertThat(Release.json(run.resolve("result.json")).get("workloads").has("w")).isTrue();
  }

  @Test
  void aCalibrationGivesTheRunsThatItWasFittedTo() {
    Invocation run =
        succeeds(
            "perftest",
            "--json",
            "--calibration",
            Release.file("calibration.json"),
            "--link=ib:200",
            "--",
            "ib_read_lat",
            "-s",
            64);

    assertThat(run.json().at("/points/0/lat_us").asDouble()).isCloseTo(2.4693, withinPercentage(2));
  }

  @Test
  void aCalibrationSetsEveryValueThatItHolds() {
    Path calibration = Release.file("calibration.json");
    JsonNode stored = Release.json(calibration);

    JsonNode host =
        succeeds(
                "run",
                ONE_AT_A_TIME,
                "--json",
                "--set=hosts.client.adapter=connectx-6",
                "--set=hosts.client.calibration=" + calibration,
                "--out",
                folder)
            .json()
            .at("/scenario/hosts/client");

    for (String part : List.of("adapter", "pcie", "cpu")) {
      assertHolds(host.get(part), stored.get(part), part);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"connectx-6", "thor", "infinihost"})
  void aProfileKeepsEveryFigureAndRuns(String adapter) {
    Path profile = Release.file(adapter + ".profile.json");

    assertHolds(succeeds("adapters", profile, "--json").json(), Release.json(profile), adapter);
    assertThat(
            Simulation.fromFile(ONE_AT_A_TIME)
                .with("hosts.client.adapter", profile.toString())
                .with("hosts.server.adapter", profile.toString())
                .run()
                .number("workloads.w.messages"))
        .isEqualTo(200);
  }

  @Test
  void everyMeasurementLineIsValidated() {
    Invocation validated =
        succeeds("validate", Release.file("measurements.jsonl"), "--json", "--out", folder);

    assertThat(validated.out()).contains("2.45196", "2.4693");
  }

  /** Points are run again, since another build made them, and are left for that build to use. */
  @Test
  void aSweepFolderIsResumedWithEveryColumnAndPointKept() throws IOException {
    Path sweep = Release.copy("sweep", folder);

    succeeds(
        "sweep", ONE_AT_A_TIME, "--vary=workloads.w.size=64,4KiB", "--seeds=2", "--out", sweep);

    for (String table : List.of("sweep.csv", "means.csv")) {
      List<String> stored = Files.readAllLines(Release.file("sweep").resolve(table));
      List<String> written = Files.readAllLines(sweep.resolve(table));
      assertThat(written).hasSameSizeAs(stored);
      assertThat(Splitter.on(',').split(written.get(0)))
          .containsSubsequence(Splitter.on(',').split(stored.get(0)));
    }
    try (Stream<Path> points = Files.walk(Release.file("sweep/points"))) {
      assertThat(points.map(point -> folder.resolve(Release.FOLDER.relativize(point))))
          .allMatch(Files::exists);
    }
  }

  private static Invocation succeeds(Object... words) {
    Invocation invocation = Invocation.of(words);
    assertThat(invocation.status()).as(invocation.out() + invocation.err()).isZero();
    return invocation;
  }

  /** Everything in {@code stored} is also in {@code now}, which may have more. */
  private static void assertHolds(JsonNode now, JsonNode stored, String path) {
    if (stored.isObject()) {
      stored
          .properties()
          .forEach(
              key ->
                  assertHolds(now.path(key.getKey()), key.getValue(), path + "." + key.getKey()));
    } else if (stored.isArray()) {
      assertThat(now).as(path).hasSameSizeAs(stored);
      for (int i = 0; i < stored.size(); i++) {
        assertHolds(now.get(i), stored.get(i), path + "[" + i + "]");
      }
    } else {
      assertThat(now.asText()).as(path).isEqualTo(stored.asText());
    }
  }
}

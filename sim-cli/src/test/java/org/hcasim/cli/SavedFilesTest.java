package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that an editor, a tool or a failed job has left in another state than hcasim expects. */
class SavedFilesTest {
  private static final String SCENARIO =
      """
      {"hosts": {"node": {"count": 2, "adapter": "connectx-6"}},
       "workloads": {"w": {"from": "node[0]", "to": "node[1]", "size": 64, "messages_per_qp": 20}}}
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'format': null | format: expected the file's format, from 1 to 2, not null",
        "'format': 'two' | format: expected a number",
        "'format': 3 | needs a newer hcasim"
      })
  void aCalibrationsFormatIsNotGuessed(String key, String message) throws IOException {
    Path file = write("fit.json", "{'profile': 'connectx-6', " + key + "}");

    Invocation run =
        Invocation.of(
            "run",
            write("s.json", SCENARIO),
            "--set",
            "hosts.node.calibration=" + file,
            "--out",
            folder.resolve("out"));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("fit.json, line 1", message);
  }

  @Test
  void aJobThatPrintedNoTableIsNamed() throws IOException {
    Path empty = write("empty.out", "\r\n");
    Path failed =
        write("failed.out", "gpu-a:41:41 [0] NCCL WARN Bootstrap : no socket interface found\n");
    Path out = folder.resolve("out");

    assertThat(Invocation.of("validate", empty, "--nodes", 2, "--out", out).err())
        .contains("empty.out: it is empty");
    assertThat(
            Invocation.of("calibrate", empty, "--out", folder.resolve("fit.json"), "--report", out)
                .err())
        .contains("empty.out: it is empty");
    assertThat(Invocation.of("validate", failed, "--out", out).err())
        .contains("failed.out: found no row of nccl-tests", "failed before its first size");
  }

  @Test
  void aResultWithSortedKeysIsStillItsOwnBaseline() throws IOException {
    Path scenario =
        write("s.json", SCENARIO.replace("\"size\": 64", "\"size\": 65536, \"qps\": 16"));
    Invocation run = Invocation.of("run", scenario, "--json", "--out", folder.resolve("out"));
    Path baselines = Files.createDirectory(folder.resolve("baselines"));
    JsonMapper.builder()
        .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
        .build()
        .writeValue(baselines.resolve("s.json").toFile(), run.json());

    assertThat(Invocation.of("check", scenario, "--baseline", baselines).out())
        .contains("same as the baseline");
  }

  @Test
  void aWrongLayerInAnNcclRunIsNamedByItsPlace() throws IOException {
    Path file =
        write("run.json", "{\"collective\": \"all_reduce\", \"layer\": \"opa\", \"rows\": []}");

    assertThat(Invocation.of("validate", file, "--out", folder.resolve("out")).err())
        .contains("run.json, line 1: layer: expected IB or RoCE");
  }

  @Test
  void aBoundOnAMetricTakesNoUnit() throws IOException {
    Path scenario =
        write(
            "s.json",
            SCENARIO.replace("}}}", "}}, 'expect': {'workloads.w.metrics.p99': {'max': '8us'}}}"));

    assertThat(Invocation.of("run", scenario, "--out", folder.resolve("out")).err())
        .contains("a metric has no unit");
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}

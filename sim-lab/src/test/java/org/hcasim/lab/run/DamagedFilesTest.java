package org.hcasim.lab.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.JsonText;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.calibration.input.Measurements;
import org.hcasim.lab.paste.InputText;
import org.hcasim.lab.paste.TextDamage;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.report.run.RunPage;
import org.hcasim.lab.report.run.Summary;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Protocols, programs, calibrations, measurements and results end in a result or a clear error. */
@Timeout(600)
class DamagedFilesTest {
  private static final String PROTOCOL =
      """
      {"hosts": {"c": {"adapter": "connectx-6"}, "s": {"adapter": "connectx-6", "count": 2}},
       "workloads": {"kv": {"from": "c", "to": "s[0]", "depth": 2, "messages_per_qp": 4, "operations": {
         "get": {"share": 3, "steps": [{"op": "read", "size": 64}, {"compute": "1us"}]},
         "put": {"share": 1, "steps": [
           {"op": "send", "size": 512},
           {"by": "callee", "compute": {"distribution": "exponential", "mean": "2us", "max": "9us"}},
           {"by": "callee", "op": "write", "to": "s[1]", "size": 1024},
           {"by": "callee", "op": "send", "size": 16}]}}}}}
      """;
  private static final String COLLECTIVE =
      """
      {"hosts": {"n": {"adapter": "connectx-6", "count": 2, "gpus": {"count": 2, "path": "pix"}}},
       "fabric": {"watch": ["n[0]"]},
       "workloads": {"job": {"pattern": "collective", "from": "n", "size": 4096, "messages_per_qp": 1,
         "collective": {"op": "all_reduce", "channels": 2, "algorithm": "ring"}}}}
      """;
  private static final String PROGRAMS =
      """
      {"hosts": {"c": {"adapter": "connectx-6", "count": 2}},
       "workloads": {"p": {"variables": {"size": 64}, "metrics": {"rate": "([0-9.]+) Gb/s"}, "programs": [
         {"on": "c[0]", "command": ["./server", "${size}"], "env": {"A": "${rank}"}, "daemon": true},
         {"on": "c[1]", "command": ["./client", "${host}"], "start": "2ms", "memory": "local"}]}}}
      """;
  private static final String CALIBRATION =
      """
      {"format": 2, "profile": "connectx-6", "setup": "--link ib:200", "notes": ["Made up."],
       "adapter": {"path_delay": "170ns"}, "pcie": {"latency": "460ns"}, "jitter": "busy",
       "socket_link": {"latency": "90ns"}, "gpu_paths": {"pix": {"read_rate": "90Gbps"}}}
      """;
  private static final String MEASUREMENT =
      """
      {"format": 1, "adapter": "connectx-6", "command": "ib_read_lat --use_cuda=0", "memory": "client-gpu",
       "path": "PXB", "server_path": "SYS", "numa": "server-remote", "iommu": "on", "max_read_request": 512,
       "points": [{"bytes": 64, "lat_us": 3.1, "p99_us": 3.5, "p999_us": 7.9}]}
      """;
  private static final String PASTE =
      """
      $ numactl -N 0 ib_read_lat -s 64 -n 1000 --use_cuda=0 server
       #bytes #iterations t_min[usec] t_max[usec] t_typical[usec] t_avg[usec] t_stdev[usec] 99% percentile[usec] 99.9% percentile[usec]
       64 1000 3.00 9.10 3.10 3.12 0.20 3.50 7.90
      """;
  private static final String PERFTEST_JSON =
      """
      {"test_info": {"test": "RDMA_Read_BW_Test", "Number_of_qps": 2, "TX_depth": 64, "Mtu": 1024},
       "results": {"MsgSize": 4096, "n_iterations": 2000, "BW_average": 32.77, "MsgRate": 1.000000}}
      """;

  @Test
  void aProtocol() {
    TextDamage.check(PROTOCOL, 120, DamagedFilesTest::run);
  }

  @Test
  void aCollective() {
    TextDamage.check(COLLECTIVE, 80, DamagedFilesTest::run);
  }

  @Test
  void aCalibration() {
    TextDamage.check(CALIBRATION, 80, text -> run(calibrated(text)));
  }

  /** They are only checked, so that no damaged command is ever started. */
  @Test
  void programs() {
    TextDamage.check(
        PROGRAMS,
        120,
        text -> assertThat(source(text).allowingPrograms(true).check().hosts()).isNotEmpty());
  }

  @Test
  void measurementsOfGpusAndTails() {
    for (String clean : List.of(MEASUREMENT, PASTE, PERFTEST_JSON)) {
      TextDamage.check(
          clean,
          150,
          text ->
              assertThat(measurements(text))
                  .flatMap(MeasuredRun::points)
                  .isNotEmpty()
                  .allMatch(point -> point.value() > 0 && Double.isFinite(point.value())));
    }
  }

  @Test
  void aStoredResult() {
    for (String scenario : List.of(PROTOCOL, COLLECTIVE)) {
      TextDamage.check(
          JsonText.compact(JsonReader.read(run(scenario).text(), "result").toJson()),
          50,
          text -> assertThat(Result.read(JsonReader.read(text, "result")).text()).isNotBlank());
    }
  }

  @Test
  void aLaterFormatIsRefusedBeforeItsKeys() {
    String later = "{\"format\": 99, \"later_key\": 1}";
    assertThatThrownBy(() -> run(calibrated(later))).hasMessageContaining("needs a newer hcasim");
    assertThatThrownBy(() -> measurements(later)).hasMessageContaining("needs a newer hcasim");
  }

  private static String calibrated(String calibration) {
    return COLLECTIVE.replace("\"gpus\"", "\"calibration\": " + calibration + ", \"gpus\"");
  }

  private static List<MeasuredRun> measurements(String text) {
    return Measurements.in(
        List.of(new InputText("in", text)),
        new Setup("connectx-6", null, null, null, null, List.of()),
        notice -> {});
  }

  private static ScenarioSource source(String text) {
    return new ScenarioSource(JsonReader.read(text, "scenario"), Path.of(""), "damaged");
  }

  private static Result run(String text) {
    Scenario scenario = source(text).with("time_limit", "1ms").check();
    Result result = Runner.run(scenario);
    Judgement judgement = Judgement.of(result, scenario.expectations());
    assertThat(Summary.of(result, judgement)).doesNotContain("NaN", "Infinity");
    assertThat(RunPage.html(result, judgement)).contains("<h1>");
    return result;
  }
}

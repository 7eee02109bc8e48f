package org.hcasim.lab.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.JsonText;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.profile.Hardware;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioSourceTest {
  private static final String PAIR =
      """
      {"hosts": {"a": {"adapter": "connectx-5"},
                 "b": {"adapter": "connectx-6"}},
       "workloads": {"w": {"from": "a", "to": "b"}}}
      """;

  @TempDir Path folder;

  private ScenarioSource saved(String text) throws IOException {
    return ScenarioSource.read(Files.writeString(folder.resolve("pair.json"), text));
  }

  @Test
  void theFabricDefaultsToWhatEveryAdapterCanDo() throws IOException {
    Scenario scenario = saved(PAIR).check();

    assertThat(scenario.name()).isEqualTo("pair");
    assertThat(scenario.fabric().layer()).isEqualTo(Layer.IB);
    assertThat(scenario.fabric().nominalBitsPerSecond()).isEqualTo(100_000_000_000L);
    assertThat(scenario.fabric().mtuBytes()).isEqualTo(4096);
  }

  @Test
  void setReachesANameThatHoldsAnEqualsSign() {
    Scenario scenario =
        ScenarioSource.parse(PAIR.replace("\"w\"", "\"qps=4\""))
            .withAll(
                List.of(
                    "workloads.qps=4.depth=7",
                    "workloads.x={\"from\": \"a\", \"to\": \"b\", \"duration\": \"1.5ms\"}",
                    "description=a.b=c"))
            .check();

    assertThat(scenario.spec().workloads()).containsOnlyKeys("qps=4", "x");
    assertThat(scenario.spec().workloads().get("qps=4").depth()).isEqualTo(7);
    assertThat(scenario.spec().description()).isEqualTo("a.b=c");
  }

  @Test
  void setReachesIntoAnAdapterThatIsOnlyAName() {
    Hardware hardware =
        ScenarioSource.parse(PAIR)
            .with("hosts.a.adapter.ack_every", "3")
            .check()
            .hosts()
            .get("a")
            .hardware();

    assertThat(hardware.profile().name()).isEqualTo("connectx-5");
    assertThat(hardware.adapter().ackEvery()).isEqualTo(3);
  }

  @Test
  void theScenarioOutranksTheCalibrationWhichOutranksTheProfile() throws IOException {
    Files.writeString(
        folder.resolve("mine.json"),
        "{\"profile\": \"connectx-5\", \"name\": \"mine\", \"ack_every\": 2, \"wqe_cycles\": 2, \"cqe_cycles\": 2}");
    Files.writeString(
        folder.resolve("fit.json"),
        "{\"adapter\": {\"wqe_cycles\": 3, \"cqe_cycles\": 3}, \"cpu\": {\"post_cost\": \"3ns\", \"wakeup\": \"3ns\"}}");
    Scenario scenario =
        saved(PAIR)
            .withAll(
                List.of(
                    "hosts.a.adapter=mine.json",
                    "hosts.a.calibration=fit.json",
                    "hosts.a.adapter.cqe_cycles=4",
                    "hosts.a.cpu.wakeup=4ns"))
            .check();

    Hardware hardware = scenario.hosts().get("a").hardware();
    assertThat(
            List.of(
                hardware.adapter().ackEvery(),
                hardware.adapter().wqeCycles(),
                hardware.adapter().cqeCycles()))
        .containsExactly(2, 3, 4);
    assertThat(List.of(hardware.cpu().postCostPs(), hardware.cpu().wakeupPs()))
        .containsExactly(3000L, 4000L);
    String filled = JsonText.pretty(scenario.toJson());
    assertThat(filled).doesNotContain("mine.json", "fit.json");
    assertThat(JsonText.pretty(ScenarioSource.parse(filled).check().toJson())).isEqualTo(filled);
  }

  @Test
  void namingOneKindOfBusDropsTheOther() {
    Hardware hardware =
        ScenarioSource.parse(PAIR)
            .with("hosts.a.pcie.pcix_clock", "133MHz")
            .check()
            .hosts()
            .get("a")
            .hardware();

    assertThat(hardware.pcie().generation()).isNull();
    assertThat(hardware.pcie().pcixClockHz()).isEqualTo(133_000_000);
  }

  @Test
  void anErrorNamesTheFileThatHoldsIt() throws IOException {
    Files.writeString(
        folder.resolve("mine.json"), "{\"profile\": \"connectx-5\",\n\n \"clock\": 5}");
    Files.writeString(folder.resolve("loop.json"), "{\"profile\": \"loop.json\"}");
    ScenarioSource source = saved(PAIR);

    assertThatThrownBy(source.with("hosts.a.adapter", "mine.json")::check)
        .hasMessageContaining("mine.json, line 3: clock: 5 is ambiguous");
    assertThatThrownBy(source.with("hosts.a.adapter", "loop.json")::check)
        .hasMessageContaining("in a circle");
    assertThatThrownBy(saved(PAIR.replace("connectx-6", "conectx-6"))::check)
        .hasMessageEndingWith(
            "pair.json, line 2: hosts.b.adapter: unknown adapter \"conectx-6\"; did you mean \"connectx-6\"?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          format=2 | format 2 needs a newer hcasim
          seed | expected PATH=VALUE
          =4 | expected a path
          seed.x=1 | --set: seed: expected a number
          workloads.x.depth=4 | unknown workload "x"
          workloads.w.depht=4 | --set: workloads.w.depht: unknown key "depht"; did you mean "depth"?
          workloads.w.from.x=4 | workloads.w.from is "a", which has no key "x"
          hosts.a.adapter.ack_evry=4 | did you mean "ack_every"?
          hosts.a.adapter.family=zzz | unknown family
          hosts.a.adapter={"ack_every": 1} | name the adapter to start from
          hosts.a.adapter=none.json | no such profile file
          hosts.a.calibration=none.json | hosts.a.calibration: no such file
          hosts.a.calibration={"format": 3, "new": 1} | needs a newer hcasim
          hosts.a.driver=udapl | hosts.a.driver: connectx-5 has no udapl driver
          hosts.a.pcie={"gen": 3, "pcix_clock": "133MHz"} | a bus needs both gen and lanes
          hosts.a.count=1000000000 | must be from 1 to 65536
          hosts.a.count=65536 | 65537 hosts are past the limit of 65536
          hosts={"a.b": {"adapter": "connectx-5"}} | no dot, bracket
          hosts={} | name at least one group
          time_limit=25h | must be from 1ns to 24h
          fabric.mtu=1000 | --set: fabric.mtu: must be a power of two
          faults=[{"at": "1us", "host": "a[1]"}] | faults[0].host: there is no a[1]
          expect.workloads.x.gbps=1 | unknown workload "x"
          expect.workloads.w.gpbs=1 | unknown field "gpbs"; did you mean "gbps"?
          expect.workloads.w.latency_ns.p97=1 | unknown field "p97"
          expect.workloads.w.latency_ns={"max": 1} | its numbers are min, mean, p50, p90, p95, p99, p999, max
          expect.workloads.w.gbps.min=1 | "gbps" is a single value, with no field "min"
          expect.workloads.w.gbps=fast | "fast"
          expect.workloads.w.statuses.SUCESS=1 | did you mean "SUCCESS"?
          expect.workloads.w.bottleneck.resource=windw | did you mean "window"?
          expect.workloads.w.bottleneck.where={"min": 1} | is not a number
          expect.hosts.a.counters.doorbels=1 | did you mean "doorbells"?
          expect.findings.kind=stall | such as [0]
          expect.gbps=1 | unknown field "gbps"
          expect={"outcome": "complete"} | did you mean "completed"?
          expect={"simulated_ns": {"min": 2, "max": 1}} | min is above max
          """)
  void refusesWithThePlaceAndTheCause(String assignment, String message) {
    assertThatThrownBy(() -> ScenarioSource.parse(PAIR).withAll(List.of(assignment)).check())
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesALayerThatAnAdapterLacks() {
    ScenarioSource source =
        ScenarioSource.parse(PAIR)
            .withAll(List.of("hosts.b.adapter.layers=[\"roce\"]", "fabric.layer=ib"));

    assertThatThrownBy(source::check)
        .hasMessageContaining("fabric.layer: connectx-6 has only roce");
  }
}

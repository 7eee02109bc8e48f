package org.hcasim.lab.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.lab.workload.Runs.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.spec.DcqcnSpec;
import org.hcasim.fabric.spec.EcnSpec;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.fabric.spec.LinkSpec;
import org.hcasim.fabric.spec.PfcSpec;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each key of {@code fabric} changes the timing of a run, and that run repeats from its result. */
class EveryFabricKeyMattersTest {
  private static final ScenarioSource BASE =
      ScenarioSource.parse(
          """
          {"hosts": {"node": {"count": 8, "adapter": "connectx-6"}},
           "fabric": {"layer": "roce", "rate": "10Gbps", "link_delay": "1us"},
           "workloads": {
             "w": {"from": "node[0-2]", "to": "node[6]", "size": "32KiB", "depth": 32, "messages_per_qp": 32, "qp": {"timeout": 8}},
             "other": {"from": "node[3]", "to": "node[6]", "size": "32KiB", "messages_per_qp": 16, "qp": {"timeout": 8, "sl": 1}}}}
          """);

  /** Each setting, after the settings under which it applies. */
  private static final Map<String, List<String>> SETTINGS =
      Map.of(
          "",
          List.of(
              "layer=ib",
              "topology=fat_tree",
              "rate=25Gbps",
              "link_delay=2us",
              "switch_delay=1us",
              "forwarding=store_and_forward",
              "mtu=1024",
              "ethernet_mtu=1500",
              "extra_header=20",
              "lanes=1",
              "sl_to_lane=[0,0]",
              "buffer=64KiB",
              "flow_control=none",
              "pfc.xoff=64KiB",
              "pfc.xon=0",
              "pfc.headroom=0",
              "congestion_control=dcqcn",
              "loss=1%"),
          "layer=ib",
          List.of("link_overhead=10%"),
          "topology=fat_tree",
          List.of("k=6"),
          "topology=leaf_spine",
          List.of(
              "leaves=1",
              "hosts_per_leaf=8",
              "spines=1",
              "oversubscription=8",
              "uplink_rate=1Gbps",
              "routing=destination"),
          "topology=leaf_spine routing=destination /faults=[{at:'9us',link:'leaf0<->spine2',action:'down'}]",
          List.of("reroute_delay=1us"),
          "topology=links links=[{from:'node[0-6]',to:'a'},{from:'node[7]',to:'a'}]",
          List.of("links[0].rate=5Gbps", "links[0].delay=5us", "links[0].loss=1%"),
          "congestion_control=dcqcn ecn={kmin:9000,kmax:60000,pmax:0.2} dcqcn.increase_period=20us",
          List.of(
              "ecn.kmin=50000",
              "ecn.kmax=20000",
              "ecn.pmax=1",
              "dcqcn.g=0.5",
              "dcqcn.alpha_period=55us",
              "dcqcn.cnp_interval=50us",
              "dcqcn.decrease_period=50us",
              "dcqcn.increase_period=55us",
              "dcqcn.byte_counter=16KiB",
              "dcqcn.fast_recovery_steps=5",
              "dcqcn.additive_increase=1Gbps",
              "dcqcn.hyper_increase=1Gbps",
              "dcqcn.min_rate=2Gbps",
              "dcqcn.clamp_target=true"));

  static Stream<String> contexts() {
    return SETTINGS.keySet().stream().sorted();
  }

  @ParameterizedTest
  @MethodSource("contexts")
  void eachSettingMovesAResult(String context) {
    ScenarioSource source =
        BASE.withAll(
            Splitter.on(' ')
                .omitEmptyStrings()
                .splitToStream(context)
                .map(EveryFabricKeyMattersTest::setting)
                .toList());
    Result before = run(source);
    assertThat(run(ScenarioSource.parse(before.at("scenario").toString())).text())
        .isEqualTo(before.text());
    for (String change : SETTINGS.get(context)) {
      assertThat(timing(run(source, setting(change)))).as(change).isNotEqualTo(timing(before));
    }
  }

  @Test
  void noKeyIsLeftOut() {
    List<String> keys = new ArrayList<>(Params.keyNames(FabricSpec.class));
    Map.of(
            "pfc.",
            PfcSpec.class,
            "ecn.",
            EcnSpec.class,
            "dcqcn.",
            DcqcnSpec.class,
            "links[0].",
            LinkSpec.class)
        .forEach((prefix, type) -> Params.keyNames(type).forEach(key -> keys.add(prefix + key)));
    // It changes what is recorded and no timing, as WatchTest shows.
    keys.remove("watch");
    keys.removeAll(List.of("pfc", "ecn", "dcqcn", "links", "links[0].from", "links[0].to"));
    assertThat(
            SETTINGS.values().stream()
                .flatMap(List::stream)
                .map(change -> change.substring(0, change.indexOf('='))))
        .containsExactlyInAnyOrderElementsOf(keys);
  }

  /** A leading slash marks a key outside {@code fabric}. */
  private static String setting(String text) {
    String json = text.replaceAll("([{,])(\\w+):", "$1'$2':");
    return json.startsWith("/") ? json.substring(1) : "fabric." + json;
  }

  /** A workload that completed no message has no latency, and so a missing node. */
  private static List<JsonNode> timing(Result result) {
    return Stream.of(
            "/simulated_ns", "/workloads/w/latency_ns/mean", "/workloads/other/latency_ns/mean")
        .map(result.json()::at)
        .toList();
  }
}

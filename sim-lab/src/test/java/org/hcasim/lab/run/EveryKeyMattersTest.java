package org.hcasim.lab.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Key;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.host.JitterSpec;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.hca.host.bus.UpstreamSpec;
import org.hcasim.hca.host.cpu.CpuSpec;
import org.hcasim.hca.host.route.GpuSpec;
import org.hcasim.hca.host.route.IommuSpec;
import org.hcasim.hca.host.route.SocketLinkSpec;
import org.hcasim.hca.profile.PortSpec;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.HostGroupSpec;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A key that no run can feel is a limit that does not limit. Each must move some probe's timing.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EveryKeyMattersTest {
  private static final ScenarioSource BASE =
      ScenarioSource.parse(
          """
          {"hosts": {"node": {"count": 3, "adapter": "connectx-6"}},
           "workloads": {"w": {"from": "node[0]", "to": "node[1]", "messages_per_qp": 64, "depth": 16}}}
          """);

  /** Between them these use every stage and cache. */
  private static final List<List<String>> PROBES =
      List.of(
          List.of("size=64KiB", "qps=4", "footprint=1MiB", "memory_regions=8"),
          List.of("size=64", "op=send", "completion=event", "inline=true"),
          List.of("size=64", "op=read", "qps=8", "threads=2", "post_list=16"),
          List.of("op=fetch_add", "qps=4", "threads=4", "footprint=4KiB"),
          List.of("size=64", "threads=2"),
          List.of("size=64", "footprint=256KiB", "memory_regions=16"),
          List.of("size=64", "footprint=256KiB"),
          List.of("registration=local_invalidate"),
          List.of("fabric.layer=roce"),
          List.of(
              "memory=far",
              "hosts.node.pcie.relaxed_ordering=false",
              "hosts.node.iommu.walkers=6",
              "footprint=1MiB"),
          List.of(
              "memory=gpu",
              "hosts.node.gpus.path=node",
              "hosts.node.adapters_per_host=2",
              "qps=2",
              "size=64KiB"),
          List.of("hosts.node.pcie.upstream.lanes=4", "hosts.node.adapters_per_host=2", "qps=2"),
          List.of(
              "depth=1", "hosts.node.jitter.stall=1us", "hosts.node.jitter.stall_interval=10us"),
          List.of("size=64", "qps=8", "hosts.node.adapter.context_cache=2"),
          List.of("size=64KiB", "hosts.node.adapter.translation_cache=32", "footprint=64MiB"),
          List.of(
              "size=64KiB",
              "qps=2",
              "fabric.link_delay=10us",
              "fabric.topology=direct",
              "hosts.node.count=2"),
          List.of("size=64KiB", "fabric.loss=1%", "qp.timeout=4"));

  /** For keys with no range from which to take other values. */
  private static final Map<String, List<String>> OTHER_VALUES =
      Map.of(
          "adapter",
          List.of("connectx-4"),
          "calibration",
          List.of("{\"cpu\": {\"post_cost\": \"1us\"}}"),
          "driver",
          List.of("kernel"),
          "pcie.relaxed_ordering",
          List.of("false", "true"),
          "iommu.enabled",
          List.of("true"),
          "gpus.path",
          List.of("sys"),
          "adapter.layers",
          List.of("[\"roce\"]"),
          "adapter.contexts_in_host",
          List.of("false"));

  private final Map<List<String>, String> unchanged = new HashMap<>();

  record Case(String path, Key key) {
    @Override
    public String toString() {
      return path;
    }
  }

  static Stream<Case> keys() {
    return Stream.of(
            cases("", HostGroupSpec.class)
                .filter(
                    each ->
                        !List.of("pcie", "cpu", "socket_link", "iommu", "gpus", "jitter")
                            .contains(each.path()))
                // They change only words, which HostLabelsTest checks.
                .filter(each -> !each.path().equals("labels")),
            cases("pcie.", PcieSpec.class).filter(each -> !each.path().equals("pcie.upstream")),
            cases("pcie.upstream.", UpstreamSpec.class),
            cases("socket_link.", SocketLinkSpec.class),
            cases("iommu.", IommuSpec.class),
            cases("jitter.", JitterSpec.class),
            // Only collectives use NVLink, and CollectiveTest has that key.
            cases("gpus.", GpuSpec.class).filter(each -> !each.path().equals("gpus.nvlink_rate")),
            // Only perftest takes page faults, and MeasuredShapesTest has that key.
            cases("cpu.", CpuSpec.class).filter(each -> !each.path().equals("cpu.page_fault")),
            cases("adapter.", PortSpec.class),
            // It changes only a finding, which ManyPathsTest checks.
            cases("adapter.", AdapterSpec.class)
                .filter(each -> !each.path().endsWith("out_of_order"))
                // Only Java workloads use these offloads; KernelOffloadsTest times them.
                .filter(each -> !each.path().matches("adapter.(lso|dif)_.*")))
        .flatMap(each -> each);
  }

  private static Stream<Case> cases(String prefix, Class<?> record) {
    return Key.allOf(record).stream().map(key -> new Case(prefix + key.name(), key));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void movesAResult(Case tried) {
    List<String> values = new ArrayList<>(OTHER_VALUES.getOrDefault(tried.path(), List.of()));
    Stream.of(tried.key().param().min(), tried.key().param().max())
        .filter(bound -> !bound.isEmpty())
        .forEach(values::add);

    assertThat(
            PROBES.stream()
                .anyMatch(
                    probe -> values.stream().anyMatch(value -> moves(probe, tried.path(), value))))
        .as("%s, set to each of %s", tried, values)
        .isTrue();
  }

  private boolean moves(List<String> probe, String path, String value) {
    ScenarioSource source =
        BASE.withAll(
            probe.stream()
                .map(each -> each.matches("(hosts|fabric)\\..*") ? each : "workloads.w." + each)
                .toList());
    String before = unchanged.computeIfAbsent(probe, unused -> timing(source));
    try {
      return !timing(source.with("hosts.node." + path, value)).equals(before);
    } catch (BadInputException refusal) {
      // These keys act by refusing what is past them.
      return path.equals("count")
          || (path.startsWith("adapter.max_") && refusal instanceof RefusedQueueException);
    }
  }

  private static String timing(ScenarioSource source) {
    Result result = Runner.run(source.check());
    JsonNode latency = result.at("workloads.w.latency_ns");
    return result.number("simulated_ns") + " " + latency.path("mean").asText();
  }
}

package org.hcasim.lab.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.lab.workload.Runs.run;

import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.ScenarioSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Things that users of real hardware have reported. */
class FabricFieldCasesTest {
  /**
   * https://github.com/tonyd2wild/DeepSeek-v4-Flash-Vision-Exp-DSpark-1M-NVFP4-KV-2x-DGX-Spark/pull/35
   */
  @ParameterizedTest
  @CsvSource({"8, 1", "128, 1", "16, 8"})
  void a200GbpsPortBehindGen5x4NeedsTwoSuchLinks(int depth, int qps) {
    ScenarioSource source =
        ScenarioSource.parse(
            """
            {"hosts": {"node": {"count": 2, "adapter": "connectx-7", "pcie": {"gen": 5, "lanes": 4}}},
             "fabric": {"layer": "roce", "topology": "direct", "rate": "200Gbps"},
             "workloads": {"w": {"from": "node[0]", "to": "node[1]", "size": "256KiB",
                                 "depth": %d, "qps": %d, "messages_per_qp": %d}}}
            """
                .formatted(depth, qps, 256 / qps));
    Result one = run(source);
    Result two = run(source, "hosts.node.pcie.links=2");
    double gbps = one.number("workloads.w.gbps");
    assertThat(gbps).isBetween(90.0, 120.0);
    assertThat(one.at("workloads.w.bottleneck.resource").asText()).isEqualTo("bus");
    assertThat(two.number("workloads.w.gbps")).isStrictlyBetween(1.6 * gbps, 200.0);
  }

  /** https://github.com/openucx/ucx/issues/2346 */
  @Test
  void eightSendersIntoOnePortNeedALosslessFabric() {
    ScenarioSource source =
        ScenarioSource.parse(
            """
            {"hosts": {"node": {"count": 9, "adapter": "connectx-5"}},
             "fabric": {"layer": "roce", "rate": "100Gbps", "mtu": 1024, "buffer": "64KiB", "link_delay": "500ns"},
             "workloads": {"w": {"from": "node[1-8]", "to": "node[0]", "size": "64KiB", "depth": 16, "messages_per_qp": 100}}}
            """);
    Result lossless = run(source, "fabric.flow_control=pfc");
    assertThat(lossless.number("fabric.counters.pauses")).isPositive();
    assertThat(lossless.number("fabric.counters.drops")).isZero();
    assertThat(lossless.number("workloads.w.statuses.SUCCESS")).isEqualTo(800);
    assertThat(lossless.number("workloads.w.gbps")).isBetween(0.9 * 92.59, 92.59);

    Result lossy = run(source, "fabric.flow_control=none");
    assertThat(lossy.number("fabric.drops_by_cause.buffer")).isPositive();
    assertThat(lossy.number("hosts.node.counters.sequence_naks")).isPositive();
    assertThat(lossy.number("hosts.node.counters.retransmitted_packets")).isPositive();
    assertThat(lossy.number("workloads.w.gbps"))
        .isLessThan(0.9 * lossless.number("workloads.w.gbps"));
    assertThat(lossy.number("workloads.w.statuses.SUCCESS"))
        .as("seven retries are enough")
        .isEqualTo(800);

    Result impatient = run(source, "fabric.flow_control=none", "workloads.w.qp.retry_cnt=0");
    assertThat(impatient.number("workloads.w.statuses.RETRY_EXC_ERR")).isPositive();
  }
}

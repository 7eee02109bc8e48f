package org.hcasim.lab.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.number;
import static org.hcasim.lab.workload.Runs.text;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.Runs;
import org.junit.jupiter.api.Test;

/** What a run says of an all-to-all between two leaves of four hosts. */
class AllToAllVerdictTest {
  private static final String SCENARIO =
      """
      {"hosts": {"node": {"count": 8, "adapter": "connectx-7", "gpus": {}}},
       "fabric": {"layer": "ib", "rate": "40Gbps", "topology": "rail", "hosts_per_leaf": 4,
                  "spines": 4, "oversubscription": 1},
       "workloads": {"job": {"pattern": "collective", "from": "node", "size": "4MiB",
                             "messages_per_qp": 1, "collective": {"op": "alltoall"}}}}
      """;

  private static final String UPLINK = "\"at\": \"0us\", \"link\": \"rail0-leaf0 <-> spine2\"";

  private static Result run(String... assignments) {
    return Runs.run(ScenarioSource.parse(SCENARIO), assignments);
  }

  private static String verdict(Result result) {
    return text(result, "bottleneck.explanation");
  }

  @Test
  void itsFlowsAreTheConnectionsThatCarryPayload() {
    Result result = run();
    assertThat(number(result, "flows.count"))
        .isEqualTo(8 * 7 * number(result, "collective.channels"));
    assertThat(number(result, "flows.gbps.min")).isPositive();
    assertThat(number(result, "flows.fairness")).isGreaterThan(0.95);
  }

  @Test
  void oversubscriptionIsNamedAndIsTheFirstThingToChange() {
    Result result = run("fabric.oversubscription=4");
    // Each of 4 hosts sends an eighth of 4 MiB to each of 4 others, over 32 Gb/s of uplinks.
    assertThat(number(result, "collective.time_ns"))
        .isCloseTo(16 * 8.0 * (512 << 10) / 32, withinPercentage(10));
    assertThat(verdict(result))
        .containsPattern("leaf. is oversubscribed 4:1; lower fabric.oversubscription to 2")
        .doesNotContain("qps", "qp.sl", "does not use");
  }

  @Test
  void underAdaptiveRoutingTheJobIsNoVictimOfItsOwnUplinks() {
    Result result =
        run(
            "fabric.layer=roce",
            "fabric.rate=100Gbps",
            "fabric.spines=2",
            "fabric.oversubscription=2",
            "fabric.routing=adaptive",
            "hosts.node.adapters_per_host=2",
            "workloads.job.size=8MiB",
            "workloads.job.qp.retransmit=selective");
    assertThat(verdict(result)).contains("oversubscribed 2:1").doesNotContain("qp.sl");
  }

  @Test
  void aSlowedUplinkIsNoCollision() {
    Result result = run("faults=[{" + UPLINK + ", \"action\": \"slow\", \"rate\": \"10Gbps\"}]");
    assertThat(verdict(result))
        .contains("faults[0] slowed it to 10Gbps", "raise faults[0].rate to 40Gbps", "adaptive");
  }

  @Test
  void aSlowCableIsComparedWithTheOthersAndRaisedToTheirRate() {
    List<String> cables = new ArrayList<>();
    for (int leaf = 0; leaf < 2; leaf++) {
      for (int spine = 0; spine < 4; spine++) {
        cables.add(
            "{\"from\": \"leaf%s\", \"to\": \"spine%s\"%s}"
                .formatted(leaf, spine, cables.isEmpty() ? ", \"rate\": \"10Gbps\"" : ""));
      }
    }
    cables.add("{\"from\": \"node[0-3]\", \"to\": \"leaf0\"}");
    cables.add("{\"from\": \"node[4-7]\", \"to\": \"leaf1\"}");
    assertThat(verdict(run("fabric.topology=links", "fabric.links=" + cables)))
        .contains(
            "it runs at 10Gbps, and most cables between switches at 40Gbps;"
                + " raise fabric.links[0].rate to 40Gbps");
  }

  /** Gen3 x8 carries about 55 Gb/s, which is enough for a port of 50. */
  @Test
  void aJobThatRunsAloneNeedsNoFasterBusWithARestoredCable() {
    String slow = "faults=[{" + UPLINK + ", \"action\": \"slow\", \"rate\": \"25Gbps\"}]";
    Result result = run(slow, "fabric.rate=50Gbps", "hosts.node.pcie={\"gen\": 3, \"lanes\": 8}");
    assertThat(number(result, "bottleneck.utilization.bus")).isGreaterThan(0.6);
    assertThat(verdict(result)).contains("raise faults[0].rate to 50Gbps").doesNotContain("pcie");
  }

  @Test
  void aCableThatIsDownFromTheStartCanBeRoutedAround() {
    String fault = "faults=[{" + UPLINK + ", \"action\": \"down\"}]";
    assertThat(verdict(run(fault)))
        .contains("set faults[0].action to up; or lower fabric.reroute_delay to 0");
    Result avoided = run(fault, "fabric.reroute_delay=0ns");
    assertThat(avoided.number("fabric.counters.drops")).isZero();
    assertThat(verdict(avoided)).contains("faults[0] took rail0-leaf0 <-> spine2 down");
  }

  @Test
  void aBusyProxyIsNamed() {
    assertThat(verdict(run("workloads.job.collective.costs.proxy=40us")))
        .contains("NCCL's proxy", "lower workloads.job.collective.costs.proxy to 20us");
  }
}

package org.hcasim.lab.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.hcasim.lab.workload.Runs.findings;
import static org.hcasim.lab.workload.Runs.number;
import static org.hcasim.lab.workload.Runs.shipped;
import static org.hcasim.lab.workload.Runs.text;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.hcasim.lab.result.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Routing and retransmission, on a permutation between the two leaves of a non-blocking fabric. */
class ManyPathsTest {
  private static final int HOSTS = 16;

  private static Result permutation(String settings) {
    return shipped("routing", settings.split(" +", -1));
  }

  private static double counter(Result result, String name) {
    return result.number("hosts.node.counters." + name);
  }

  @ParameterizedTest
  @CsvSource({
    "ib, destination, go_back_n, write",
    "ib, adaptive, selective, write",
    "roce, adaptive, selective, read",
    "roce, spray, selective, write"
  })
  void aPermutationReachesNinetyPercentOfLineRate(
      String layer, String routing, String way, String op) {
    Result result =
        permutation(
            "fabric.layer=%s fabric.routing=%s .qp.retransmit=%s .op=%s"
                .formatted(layer, routing, way, op));
    assertThat(number(result, "gbps")).isGreaterThan(0.9 * HOSTS * 100);
    assertThat(counter(result, "retransmitted_packets"))
        .as("late packets taken for lost, of 65,536")
        .isLessThan(30);
  }

  /**
   * The run lasts as long as its fullest uplink needs. Each of two leaves hashes 4 flows to 4
   * uplinks. Of the 256 ways, 24 have a fullest link of one flow, 180 of two, 48 of three and 4 of
   * four.
   */
  @Test
  void underEcmpTheRateOverSeedsIsThatOfTheFullestLink() {
    int seeds = 60;
    int[] runsByFlows = new int[5];
    IntStream.rangeClosed(1, seeds)
        .mapToObj(
            seed ->
                permutation(
                    "hosts.node.count=8 fabric.hosts_per_leaf=4 .shift=4 fabric.routing=ecmp fabric.buffer=4MiB .qp.retransmit=go_back_n .messages_per_qp=1 seed="
                        + seed))
        .mapToDouble(result -> 8 * 98.04 / number(result, "gbps"))
        .forEach(
            flows -> {
              assertThat(flows).isCloseTo(Math.rint(flows), withinPercentage(12));
              runsByFlows[(int) Math.round(flows)]++;
            });
    int[] waysAtMost = {0, 24, 204, 252, 256};
    for (int flows = 1; flows <= 4; flows++) {
      double chance =
          Math.pow(waysAtMost[flows] / 256.0, 2) - Math.pow(waysAtMost[flows - 1] / 256.0, 2);
      assertThat(Math.abs(runsByFlows[flows] - seeds * chance))
          .as("runs whose fullest link has %s flows, to three standard deviations", flows)
          .isLessThan(3 * Math.sqrt(seeds * chance * (1 - chance)));
    }
  }

  @Test
  void aHashCollisionIsNamedWithItsFlowsAndItsLink() {
    Result result = permutation("fabric.routing=ecmp .qp.retransmit=go_back_n .messages_per_qp=4");
    String link = text(result, "bottleneck.where");
    assertThat(link).matches("leaf. -> spine.");
    long flows = Math.round(HOSTS * 98.04 / number(result, "gbps"));
    assertThat(text(result, "bottleneck.explanation"))
        .startsWith("A hash collision puts " + flows + " flows on the link " + link)
        .containsPattern("node\\[\\d+] to node\\[\\d+] \\(QP \\d+\\), node")
        .contains("fabric.routing", "adaptive", "selective");
  }

  @Test
  void theExamplesOfACollisionAreOfDifferentHosts() {
    String verdict =
        text(
            permutation("fabric.routing=ecmp .qp.retransmit=go_back_n .messages_per_qp=1 .qps=6"),
            "bottleneck.explanation");
    assertThat(
            Pattern.compile("node\\[\\d+] to node\\[\\d+]")
                .matcher(verdict)
                .results()
                .map(MatchResult::group))
        .as(verdict)
        .hasSize(4)
        .doesNotHaveDuplicates();
  }

  @Test
  void fullUplinksAreNoCollision() {
    Result result =
        permutation("fabric.routing=destination fabric.oversubscription=4 .messages_per_qp=2");
    assertThat(text(result, "bottleneck.explanation")).startsWith("Several senders compete");
  }

  @Test
  void sprayingWithGoBackNCollapsesAndAFindingSaysWhy() {
    Result result =
        permutation("fabric.routing=spray .qp.retransmit=go_back_n .size=64KiB .messages_per_qp=8");
    assertThat(number(result, "gbps")).isLessThan(0.2 * HOSTS * 100);
    assertThat(result.number("fabric.counters.drops")).isZero();
    assertThat(text(result, "bottleneck.resource")).isEqualTo("retransmit");
    assertThat(text(result, "bottleneck.explanation")).contains("overtaken", "selective");
    assertThat(findings(result, "warning"))
        .singleElement()
        .asString()
        .contains("go_back_n", "overtakes");
  }

  @ParameterizedTest
  @CsvSource({
    "connectx-4, 0, drops packets that come out of order",
    "connectx-6, 1%, uses go-back-N after a loss",
    "connectx-6, 0,",
    "connectx-7, 1%,"
  })
  void anAdapterThatLacksWhatTheRunNeededGivesAFinding(String adapter, String loss, String lack) {
    Result result =
        permutation("hosts.node.adapter=%s fabric.loss=%s .size=64KiB".formatted(adapter, loss));
    assertThat(findings(result, "warning").stream().filter(each -> each.contains("out_of_order")))
        .hasSize(lack == null ? 0 : 1)
        .allMatch(each -> each.contains(lack));
  }

  @ParameterizedTest
  @CsvSource({"write, spray", "send, spray", "read, destination", "read, spray"})
  void aboutOnePacketGoesAgainForEachThatIsLost(String op, String routing) {
    Result result =
        permutation(
            "verify_data=true fabric.loss=0.5% .size=64KiB .depth=16 .messages_per_qp=256 .qp.timeout=7 .op="
                + op
                + " fabric.routing="
                + routing);
    int messages = HOSTS * 256;
    assertIntact(result, messages);
    // A packet crosses four links, and goes again until it arrives.
    double losses = 1 / Math.pow(0.995, 4) - 1;
    int payloads = messages * 16;
    // A read has a request, and one more for each response that is lost.
    double arrivals = payloads + (op.equals("read") ? messages + payloads * losses : 0);
    double firstTries = payloads + (op.equals("read") ? messages : 0);
    assertThat(counter(result, "retransmitted_packets"))
        .as("to three standard deviations of 1,327 losses")
        .isCloseTo(arrivals * (1 + losses) - firstTries, withinPercentage(8));
    assertThat(result.number("fabric.counters.data_packets"))
        .as("packets that arrived, so hardly any twice")
        .isCloseTo(arrivals, withinPercentage(0.2));
  }

  @ParameterizedTest
  @CsvSource({"spray, selective", "adaptive, selective", "spray, go_back_n"})
  void lossReorderingAndAFailedLinkLoseAndDoubleNothing(String routing, String way) {
    Result result =
        permutation(
            "verify_data=true fabric.loss=0.2%% fabric.routing=%s .qp.retransmit=%s .qp.timeout=6 fabric.reroute_delay=20us .size=10000 .depth=16 .messages_per_qp=100"
                    .formatted(routing, way)
                + " .op={\"write\":1,\"send\":1,\"write_imm\":1,\"read\":1,\"fetch_add\":1}"
                + " faults=[{\"at\":\"20us\",\"link\":\"leaf0<->spine1\",\"action\":\"down\"}]");
    assertThat(result.number("fabric.drops_by_cause.link_down")).isPositive();
    assertIntact(result, HOSTS * 100);
  }

  /** With credits, a request that comes in its turn needs one event less than one that was held. */
  @Test
  void heldAtomicsAreDoneBeforeThoseThatFollow() {
    Result result =
        permutation(
            "verify_data=true hosts.node.adapter=infinihost fabric.layer=ib fabric.rate=10Gbps fabric.mtu=1024 fabric.loss=3% .qp.timeout=6 .size=1100 .depth=16 .messages_per_qp=200"
                + " .op={\"send\":2,\"write\":3,\"write_imm\":2,\"read\":1,\"fetch_add\":4}");
    assertThat(findings(result, "failure")).noneMatch(each -> each.contains("verify_data"));
    assertThat(number(result, "verified.payloads")).isGreaterThan(HOSTS * 150);
  }

  private static void assertIntact(Result result, int messages) {
    assertThat(findings(result, "failure")).isEmpty();
    assertThat(number(result, "statuses.SUCCESS")).isEqualTo(messages);
    assertThat(number(result, "verified.payloads")).isEqualTo(messages);
  }
}

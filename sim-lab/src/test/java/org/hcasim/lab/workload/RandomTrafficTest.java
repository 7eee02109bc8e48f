package org.hcasim.lab.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.lab.workload.Runs.number;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.result.Outcome;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.run.RunOptions;
import org.hcasim.lab.run.Runner;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random operations through small rings, with loss and starved receivers, under {@code
 * verify_data}. A failure names its seed; HCASIM_SEEDS=FIRST-LAST runs others.
 */
class RandomTrafficTest {
  private static final String SEEDS = System.getenv().getOrDefault("HCASIM_SEEDS", "1-16");

  @ParameterizedTest(name = "{0} {1} to {2} {3}")
  @CsvSource({
    "connectx-5, user, connectx-6, user, ib, rc uc ud xrc, imm atomics inline",
    "connectx-6, kernel, connectx-6, kernel, roce, rc uc ud, imm",
    "infinihost, user, infinihost, user, ib, rc uc ud, imm atomics inline",
    "infinihost, kernel, infinihost, kernel, ib, rc uc ud, imm atomics",
    "infinihost, udapl, infinihost, udapl, ib, rc, none",
    "infinihost-iii, user, infinihost-iii, user, ib, rc uc ud, imm atomics inline",
    "infinihost-iii, kernel, infinihost-iii, kernel, ib, rc uc ud, imm atomics",
    "bcm57414, user, bcm57414, user, roce, rc ud, imm inline",
    "thor, user, thor, user, roce, rc ud, imm atomics inline",
    "thor2, user, thor2, user, roce, rc ud, imm atomics inline",
    "thor, kernel, thor, kernel, roce, rc ud, imm atomics",
    "infinihost, user, connectx-4, user, ib, rc uc ud, imm atomics inline",
    "connectx-6, user, thor2, user, roce, rc ud, imm inline",
  })
  void everyMessageArrivesOnceAndInOrderOrEndsInTheRightStatus(
      String from,
      String fromDriver,
      String to,
      String toDriver,
      String layer,
      String types,
      String features) {
    String[] range = SEEDS.split("-", -1);
    double retransmitted = 0;
    double rnrNaks = 0;
    int failed = 0;
    for (int seed = Integer.parseInt(range[0]);
        seed <= Integer.parseInt(range[range.length - 1]);
        seed++) {
      List<String> settings = new ArrayList<>();
      settings.add("hosts.a={\"adapter\":\"" + from + "\",\"driver\":\"" + fromDriver + "\"}");
      settings.add("hosts.b={\"adapter\":\"" + to + "\",\"driver\":\"" + toDriver + "\"}");
      settings.add("fabric={\"layer\":\"" + layer + "\",\"rate\":\"10Gbps\",\"mtu\":1024}");
      settings.addAll(draw(seed, List.of(types.split(" ", -1)), features));
      Result result = runAndCheck("seed " + seed + ": " + String.join(" ", settings), settings);
      retransmitted += result.number("hosts.a.counters.retransmitted_packets");
      rnrNaks += result.number("hosts.a.counters.rnr_naks");
      failed += result.outcome() == Outcome.FAILED ? 1 : 0;
    }
    if (range.length > 1) {
      assertThat(List.of(retransmitted, rnrNaks, (double) failed))
          .as("the seeds reach retries, RNR NAKs and flushes")
          .allMatch(count -> count > 0);
    }
  }

  private static Result runAndCheck(String name, List<String> settings) {
    AtomicReference<Cluster> built = new AtomicReference<>();
    Result result;
    try {
      result =
          Runner.run(
              Runs.source(settings).check(),
              RunOptions.QUIET,
              (cluster, workloads) -> built.set(cluster));
    } catch (RuntimeException e) {
      throw new AssertionError(name, e);
    }
    String story = name + " found " + result.at("findings").findValuesAsText("text");
    JsonNode statuses = result.at("workloads.w.statuses");
    assertThat(Runs.findings(result, "failure"))
        .as(story)
        .noneMatch(text -> text.contains("verify_data"));
    assertThat(result.outcome()).as(story).isIn(Outcome.COMPLETED, Outcome.FAILED);
    assertThat(number(result, "outstanding")).as(story).isZero();
    assertThat(Runs.sum(statuses)).as(story).isEqualTo(number(result, "posted"));
    assertThat(statuses.fieldNames())
        .toIterable()
        .as(story)
        .isSubsetOf("SUCCESS", "RETRY_EXC_ERR", "RNR_RETRY_EXC_ERR", "WR_FLUSH_ERR");
    JsonNode spec = result.at("scenario.workloads.w");
    if (result.outcome() == Outcome.COMPLETED) {
      assertThat(number(result, "messages"))
          .as(story)
          .isEqualTo(spec.path("qps").asDouble() * spec.path("messages_per_qp").asDouble());
    } else {
      assertThat(
              statuses.has("RETRY_EXC_ERR")
                  || statuses.has("RNR_RETRY_EXC_ERR")
                  || story.contains("RETRY_EXC_ERR"))
          .as(story)
          .isTrue();
    }
    assertThat(statuses.has("RNR_RETRY_EXC_ERR") && spec.at("/qp/rnr_retry").asInt() == 7)
        .as(story)
        .isFalse();
    assertThat(statuses.has("RETRY_EXC_ERR") && result.number("fabric.counters.drops") == 0)
        .as(story)
        .isFalse();
    assertThat(built.get().fabric().leaks()).as(story).isEmpty();
    built
        .get()
        .groups()
        .values()
        .forEach(
            group -> assertThat(group.get(0).adapters().get(0).view().leaks()).as(story).isEmpty());
    return result;
  }

  /** One seed in four has too few retries to survive, so that flushes are tried too. */
  private static List<String> draw(int seed, List<String> types, String features) {
    Random random = new Random(seed * 0x9e3779b97f4a7c15L);
    boolean fragile = seed % 4 == 0;
    String type = fragile || random.nextBoolean() ? "rc" : types.get(random.nextInt(types.size()));
    boolean reliable = type.endsWith("rc");
    List<String> ops = new ArrayList<>(List.of("send"));
    if (!type.equals("ud")) {
      ops.addAll(features.contains("imm") ? List.of("write", "write_imm") : List.of("write"));
    }
    if (reliable) {
      ops.addAll(
          features.contains("atomics")
              ? List.of("read", "fetch_add", "compare_swap")
              : List.of("read"));
    }
    boolean rpc = type.equals("rc") && random.nextInt(5) == 0;
    int depth = pick(random, 1, 3, 5, 7, 16);
    List<String> settings =
        new ArrayList<>(
            List.of(
                "seed=" + seed,
                "verify_data=true",
                "fabric.loss=" + pick(random, fragile ? 0.03 : 0, 0.002, 0.01),
                ".op="
                    + (rpc
                        ? "rpc"
                        : ops.stream()
                            .map(op -> "\"" + op + "\":" + (1 + random.nextInt(4)))
                            .collect(Collectors.joining(",", "{", "}"))),
                ".size={\"min\":0,\"max\":"
                    + (type.equals("ud") ? pick(random, 40, 1024) : pick(random, 40, 1100, 5000))
                    + "}",
                ".messages_per_qp=150",
                ".qps=" + pick(random, 1, 2, 3),
                ".threads=" + pick(random, 1, 2),
                ".depth=" + depth,
                ".signal_every=" + (1 + random.nextInt(depth)),
                ".post_list=" + (1 + random.nextInt(depth)),
                ".sges=" + pick(random, 1, 1, 3),
                ".fence=" + (reliable && random.nextInt(4) == 0),
                ".completion=" + pick(random, "poll", "poll", "event"),
                ".qp.type=" + type,
                ".qp.max_inline_data=" + (features.contains("inline") ? pick(random, 0, 60) : 0),
                ".qp.max_rd_atomic=" + pick(random, 1, 2, 4),
                ".qp.path_mtu=" + pick(random, 256, 1024),
                ".qp.timeout=10",
                ".qp.retry_cnt=" + (fragile ? pick(random, 0, 1) : 7),
                ".qp.rnr_retry=" + (fragile ? pick(random, 0, 2, 7) : 7),
                ".qp.min_rnr_timer=" + pick(random, 1, 4),
                ".receiver.depth=" + pick(random, 1, 3, 8),
                ".receiver.repost_delay=" + pick(random, "0ns", "5us", "40us"),
                ".receiver.srq=" + (random.nextInt(3) == 0)));
    if (rpc) {
      settings.add(".rpc.transfer=" + pick(random, "none", "read", "write"));
    }
    return settings;
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}

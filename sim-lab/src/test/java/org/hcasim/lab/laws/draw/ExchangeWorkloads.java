package org.hcasim.lab.laws.draw;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A further workload whose messages depend on each other: a protocol, a GOAL schedule or a
 * collective.
 */
final class ExchangeWorkloads {
  private final Draft draft;
  private final Dice dice;
  private final Keys keys;

  /** It has dice of its own, so that the rest of a scenario is the same with it and without. */
  private ExchangeWorkloads(Draft draft, Dice dice) {
    this.draft = draft;
    this.dice = dice;
    this.keys = new Keys(draft.top.object("workloads.x").json, dice);
  }

  static void draw(Draft draft) {
    Dice dice = new Dice(~draft.seed);
    if (!draft.isSteady() && dice.oneIn(4)) {
      new ExchangeWorkloads(draft, dice).workload();
    }
  }

  /** Gives some of a protocol's requests another distribution of sizes, or the other atomic. */
  static void varySteps(Draft draft) {
    Dice dice = draft.dice;
    for (JsonNode json : draft.top.json.at("/workloads/x/operations").findParents("op")) {
      Keys step = new Keys((ObjectNode) json, dice);
      if (step.text("op").equals("fetch_add")) {
        step.sometimes(2, "op", "compare_swap");
      } else if (step.has("size.max")) {
        step.sometimes(
            2,
            "size",
            Map.of("distribution", "log_uniform", "min", 8, "max", 3000),
            Map.of("distribution", "exponential", "mean", 500, "max", 3000),
            Map.of("distribution", "lognormal", "mean", 500, "sigma", 1, "max", 3000));
      }
    }
  }

  private void workload() {
    String from = keys.set("from", draft.hosts("a") > 1 || dice.oneIn(2) ? "a" : "b");
    boolean isCollective = draft.hosts(from) > 1 && draft.allHave("imm") && dice.oneIn(3);
    if (isCollective) {
      collective(from);
    } else if (draft.hosts(from) > 1 && dice.oneIn(2)) {
      schedule(draft.hosts(from), draft.portsOfHost(from));
    } else {
      operations(from.equals("a") ? "b" : "a");
    }
    keys.sometimes(5, "start", "700ns", "30us");
    if (!isCollective) {
      keys.sometimes(4, "warmup", "3us", "15us");
      keys.sometimes(3, "signal_every", 2, 7);
      keys.sometimes(4, "post_list", 2, 5);
    }
    keys.sometimes(8, "sges", 2);
    keys.sometimes(8, "fence", true);
    keys.sometimes(8, "footprint", "1MiB");
    keys.sometimes(4, "completion", "event");
    keys.sometimes(6, "cq.poll_batch", 1, 4);
    keys.sometimes(4, "qp.max_send_wr", 1, 3, 16);
    keys.sometimes(6, "qp.max_rd_atomic", 1, 2);
    keys.sometimes(6, "qp.path_mtu", 512);
    keys.sometimes(4, "receiver.srq", true);
    keys.set("qp.min_rnr_timer", 1);
    keys.set("receiver.depth", draft.isHarsh() ? dice.pick(1, 3, 8) : dice.pick(16, 64));
    keys.sometimes(6, "receiver.repost_delay", "500ns", "5us");
    if (draft.allHave("inline")) {
      keys.sometimes(4, "qp.max_inline_data", 60);
    }
    if (draft.isHarsh()) {
      keys.set("qp.timeout", 10);
      keys.sometimes(4, "qp.retry_cnt", 0, 1);
    }
  }

  private void collective(String group) {
    keys.set("pattern", "collective");
    keys.set("size", dice.pick(1024, 5000, 40_000));
    keys.set("messages_per_qp", dice.between(1, 2));
    keys.sometimes(3, "qps", 2, 3);
    Keys nccl = keys.object("collective");
    String op =
        nccl.set(
            "op",
            dice.pick(
                "all_reduce",
                "all_reduce",
                "all_gather",
                "reduce_scatter",
                "broadcast",
                "alltoall",
                "sendrecv"));
    if (op.equals("all_reduce")) {
      nccl.sometimes(1, "algorithm", "ring", "tree");
    }
    nccl.sometimes(
        2,
        "protocol",
        "simple",
        "ll",
        List.of("alltoall", "sendrecv").contains(op) ? "simple" : "ll128");
    nccl.sometimes(3, "channels", 1, 3);
    nccl.sometimes(3, "buffer_size", "32KiB");
    nccl.sometimes(3, "split_data", true);
    nccl.sometimes(3, "adaptive_routing", true, false);
    nccl.sometimes(3, "ar_threshold", 0, 1000);
    nccl.sometimes(4, "pxn", false);
    nccl.sometimes(4, "gpu_direct", false);
    nccl.sometimes(2, "gpu", "volta", "ampere");
    nccl.sometimes(4, "warmup_iterations", 1);
    nccl.sometimes(2, "costs.launch", "0ns", "1us");
    nccl.sometimes(2, "costs.step", "0ns", "300ns");
    nccl.sometimes(2, "costs.proxy", "0ns", "200ns");
    nccl.sometimes(4, "costs.copy_rate", "20Gbps");
    if (dice.oneIn(2)) {
      draft.top.object("hosts." + group + ".gpus").sometimes(2, "nvlink_rate", "50Gbps");
    }
  }

  private void operations(String to) {
    keys.set("to", to);
    keys.set("pattern", dice.pick("pairs", "pairs", "all_to_all", "random"));
    keys.set("depth", dice.pick(1, 2, 8));
    keys.sometimes(3, "qps", 2, 3);
    keys.sometimes(3, "threads", 2);
    keys.sometimes(5, "receiver.threads", 1, 3);
    keys.sometimes(5, "receiver.completion", "poll", "event");
    keys.sometimes(6, "thread_depth", 1, 30);
    keys.sometimes(6, "qp_order", "random");
    keys.sometimes(
        3,
        "arrival",
        Map.of("rate", "0.3Mpps", "process", "poisson"),
        Map.of("rate", "1Mpps", "burst", 3));
    if (dice.oneIn(3)) {
      keys.set("duration", "25us");
    } else {
      keys.set("messages_per_qp", dice.between(1, 10));
    }
    for (int i = dice.between(1, 3); i > 0; i--) {
      keys.set("operations.p" + i + ".share", dice.between(1, 4));
      keys.set("operations.p" + i + ".steps", steps(draft.hosts(to) > 1 ? to : null));
    }
  }

  /** {@code third} is a group of which the callee is one of several hosts, or null. */
  private List<Object> steps(String third) {
    List<Object> steps = new ArrayList<>();
    String turn = "caller";
    for (int i = dice.between(1, 4); i > 0; i--) {
      String other = turn.equals("caller") ? "callee" : "caller";
      switch (dice.between(0, 6)) {
        case 0 -> steps.add(Map.of("by", turn, dice.pick("compute", "wait"), time(dice)));
        case 1 -> steps.add(request(turn, oneSided()));
        case 2 ->
            steps.add(
                List.of(
                    request(turn, oneSided()),
                    request(turn, dice.oneIn(2) ? message() : oneSided())));
        case 3 -> {
          steps.add(List.of(request(turn, "write"), request(turn, message())));
          turn = other;
        }
        case 4 -> {
          Map<String, Object> step = request(turn, dice.pick("write", "read", "send"));
          if (third != null) {
            step.put("to", third);
          }
          steps.add(step);
        }
        default -> {
          steps.add(request(turn, message()));
          turn = other;
        }
      }
    }
    steps.add(request(turn, turn.equals("caller") ? oneSided() : message()));
    return steps;
  }

  /** A time of work, in any of its forms. */
  static Object time(Dice dice) {
    return dice.<Object>pick(
        "300ns",
        Map.of("100ns", 9, "4us", 1),
        Map.of("min", "100ns", "max", "2us"),
        Map.of("distribution", "log_uniform", "min", "100ns", "max", "5us"),
        Map.of("distribution", "exponential", "mean", "1us", "max", "9us"),
        Map.of("distribution", "lognormal", "mean", "1us", "sigma", 1, "max", "9us"));
  }

  private Map<String, Object> request(String by, String op) {
    Map<String, Object> step = new TreeMap<>(Map.of("by", by, "op", op));
    if (!op.equals("fetch_add")) {
      step.put("size", dice.<Object>pick(0, 16, 1100, 5000, Map.of("max", 3000)));
    }
    return step;
  }

  private String message() {
    return draft.allHave("imm") && dice.oneIn(3) ? "write_imm" : "send";
  }

  private String oneSided() {
    return draft.allHave("atomics") && dice.oneIn(5) ? "fetch_add" : dice.pick("read", "write");
  }

  /**
   * Operations are drawn in one order for all ranks, and wait only for earlier ones, so none
   * deadlocks.
   */
  private void schedule(int ranks, int ports) {
    List<StringBuilder> blocks =
        IntStream.range(0, ranks).mapToObj(rank -> new StringBuilder()).toList();
    int[] counts = new int[ranks];
    for (int tag = dice.between(3, 25); tag > 0; tag--) {
      int from = dice.between(0, ranks - 1);
      int to = dice.between(0, ranks - 1);
      // A rendezvous of a rank with itself would wait for a receive that may come after it.
      String size = (from == to ? 0 : dice.pick(0, 8, 1000, 5000, 20_000)) + "b";
      String nic = " nic " + dice.between(0, ports - 1);
      add(blocks, counts, from, "calc " + dice.pick(0, 500, 3000), "");
      add(blocks, counts, from, "send " + size + " to " + to + " tag " + tag, nic);
      add(
          blocks,
          counts,
          to,
          "recv " + size + " from " + dice.pick(from, from, -1) + " tag " + tag,
          nic);
    }
    StringBuilder text = new StringBuilder("num_ranks " + ranks + "\n");
    for (int rank = 0; rank < ranks; rank++) {
      text.append("rank " + rank + " {\n" + blocks.get(rank) + "}\n");
    }
    String name = (draft.conditions + "-" + draft.seed + ".goal").toLowerCase(Locale.ROOT);
    draft.files.put(keys.set("schedule", name), text.toString());
    keys.set("pattern", "goal");
    keys.sometimes(2, "eager_limit", 0, 4096);
    keys.sometimes(
        2, "schedule_sha256", Hashing.sha256().hashString(text, StandardCharsets.UTF_8).toString());
  }

  private void add(
      List<StringBuilder> blocks, int[] counts, int rank, String operation, String nic) {
    int number = counts[rank]++;
    blocks
        .get(rank)
        .append("l" + number + ": " + operation + " cpu " + dice.pick(0, 0, 1) + nic + "\n");
    if (number > 0 && !dice.oneIn(4)) {
      blocks
          .get(rank)
          .append(
              "l"
                  + number
                  + dice.pick(" requires l", " requires l", " irequires l")
                  + dice.between(Math.max(0, number - 3), number - 1)
                  + "\n");
    }
  }
}

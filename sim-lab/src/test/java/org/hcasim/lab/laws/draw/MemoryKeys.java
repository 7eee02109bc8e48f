package org.hcasim.lab.laws.draw;

/** Where messages lie in memory, and the keys that they use. */
final class MemoryKeys {
  private MemoryKeys() {}

  /** Comes after the keys for posting, since a GPU's memory cannot be sent inline. */
  static void place(WorkloadDraft workload) {
    Dice dice = workload.scenario.dice;
    if (dice.oneIn(4)) {
      String from =
          workload.keys.has("inline")
              ? dice.pick("local", "far")
              : dice.pick("local", "far", "gpu");
      String to = dice.pick("local", "far", "gpu");
      workload.keys.set("memory.from", from);
      workload.keys.set("memory.to", to);
      if (from.equals("gpu") || to.equals("gpu")) {
        HostKeys.gpus(workload.scenario);
      }
    }
  }

  /** The same for a protocol or a schedule. NCCL chooses a collective's memory itself. */
  static void placeExchange(Draft draft) {
    Keys top = draft.top;
    if (!top.has("workloads.x") || top.has("workloads.x.collective") || draft.dice.oneIn(2)) {
      return;
    }
    String from = draft.dice.pick("local", "far", "gpu");
    String to = top.has("workloads.x.schedule") ? from : draft.dice.pick("local", "far", "gpu");
    top.set("workloads.x.memory.from", from);
    top.set("workloads.x.memory.to", to);
    if (from.equals("gpu") || to.equals("gpu")) {
      HostKeys.gpus(draft);
    }
  }

  static void draw(WorkloadDraft workload) {
    Keys keys = workload.keys;
    if (!workload.scenario.isSteady()) {
      keys.sometimes(8, "footprint", "1MiB", "64MiB");
    }
    keys.sometimes(10, "memory_regions", 2, 8);
    if (workload.transport.equals("rc") && workload.scenario.allHave("keys")) {
      keys.sometimes(
          workload.isRpc() ? 2 : 6,
          "registration",
          "local_invalidate",
          workload.isRpc() ? "remote_invalidate" : "local_invalidate");
    }
    // A harsh scenario may be given verify_data later.
    Draft draft = workload.scenario;
    if (keys.has("rpc.backend_time")
        && !keys.has("registration")
        && draft.conditions == Conditions.ORDINARY
        && !draft.top.has("verify_data")) {
      keys.set("rpc.backend_time", ExchangeWorkloads.time(new Dice(draft.seed << 2)));
    }
  }
}

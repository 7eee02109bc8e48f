package org.hcasim.lab.laws.draw;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Two groups of hosts, a and b: their adapters, drivers, buses and CPUs. */
final class HostKeys {
  private HostKeys() {}

  static void draw(Draft draft) {
    Dice dice = draft.dice;
    Platform first = dice.pickFrom(Platform.ALL);
    draft.layer = dice.pickFrom(Stream.of("ib", "roce").filter(first::has).toList());
    Platform second =
        dice.oneIn(3)
            ? dice.pickFrom(Platform.ALL.stream().filter(each -> each.has(draft.layer)).toList())
            : first;
    boolean twoHosts = draft.isSteady() || dice.oneIn(3);
    String doubled = dice.oneIn(6) ? dice.pick("adapters_per_host", "ports_per_adapter") : "";
    for (String group : List.of("a", "b")) {
      Platform platform = group.equals("a") ? first : second;
      draft.platforms.add(platform);
      Keys host = draft.top.object("hosts." + group);
      host.set("adapter.profile", platform.adapter());
      host.set("driver", platform.driver());
      int count = twoHosts ? 1 : dice.pick(1, 2, 2, 3, 4);
      host.set("count", count);
      if (count == 3) {
        host.set("labels", List.of(Map.of("host", "rack-" + group, "ports", List.of("ib0"))));
      }
      if (!doubled.isEmpty()) {
        host.set(doubled, 2);
      }
      host.sometimes(10, "page_size", "64KiB", "2MiB");
      bus(host, dice);
      layout(host, dice, platform, draft.isSteady());
      host.sometimes(6, "cpu.post_cost", "60ns", "500ns", "2us");
      host.sometimes(12, "cpu.poll_cost", "5ns", "200ns");
      host.sometimes(12, "cpu.wakeup", "500ns", "20us");
      adapter(host.object("adapter"), platform);
      // Each group has each kernel in some scenarios, and a pair of kernel drivers is always mixed.
      if (platform.has("mlx5")
          && platform.driver().equals("kernel")
          && twoHosts == group.equals("a")) {
        host.set("adapter.kernel", "freebsd");
      }
    }
  }

  private static void bus(Keys host, Dice dice) {
    if (dice.oneIn(4)) {
      host.set("pcie.gen", dice.between(1, 6));
      host.set("pcie.lanes", dice.pick(1, 2, 4, 8, 16));
    } else if (dice.oneIn(12)) {
      // The slowest bus is the easiest to fill, which puts its law to the test.
      host.set("pcie.gen", 1);
      host.set("pcie.lanes", 1);
    }
    host.sometimes(10, "pcie.max_payload", 128, 512);
    host.sometimes(10, "pcie.latency", "100ns", "2us");
    host.sometimes(20, "pcie.tags", 4, 32);
  }

  private static void layout(Keys host, Dice dice, Platform platform, boolean steady) {
    host.sometimes(16, "path_delay", "0ns", "1us");
    host.sometimes(10, "memory_rate", "5Gbps", "80Gbps");
    host.sometimes(10, "socket_link.latency", "50ns", "1us");
    host.sometimes(10, "socket_link.rate", "8Gbps", "100Gbps");
    host.sometimes(8, "pcie.relaxed_ordering", false);
    host.sometimes(10, "pcie.strict_write_rate", "6Gbps");
    host.sometimes(16, "pcie.root_rate", "7Gbps", "60Gbps");
    if (!platform.adapter().equals("infinihost") && dice.oneIn(8)) {
      host.set("pcie.upstream.lanes", dice.pick(1, 4, 16));
      host.sometimes(2, "pcie.upstream.gen", 2, 4);
      host.sometimes(2, "pcie.upstream.adapters", 1, 2);
    }
    if (dice.oneIn(8)) {
      host.set("iommu.tlb_entries", dice.pick(1, 12, 64));
      host.sometimes(2, "iommu.miss_cost", "100ns", "2us");
      host.sometimes(2, "iommu.walkers", 1, 16);
      host.sometimes(8, "iommu.enabled", false);
    }
    if (!steady) {
      host.sometimes(10, "socket_link.widen_reads_after", "5us", "1ms");
      host.sometimes(10, "socket_link.widen_writes_after", "5us", "1ms");
    }
    if (!steady && dice.oneIn(8)) {
      host.set("jitter", dice.pick("quiet", "busy"));
    } else if (!steady && dice.oneIn(12)) {
      host.set("jitter.noise", dice.pick("0ns", "300ns"));
      host.set("jitter.stall", "3us");
      host.set("jitter.stall_interval", "20us");
    }
  }

  /** Gives both groups GPUs. */
  static void gpus(Draft draft) {
    for (String group : List.of("a", "b")) {
      Keys gpus = draft.top.object("hosts." + group + ".gpus");
      gpus.set("path", draft.dice.pick("pix", "pxb", "phb", "node", "sys"));
      gpus.sometimes(3, "count", 1, 4);
      gpus.sometimes(4, "read_rate", "6Gbps", "50Gbps");
      gpus.sometimes(4, "write_rate", "6Gbps", "50Gbps");
      gpus.sometimes(6, "two_way_rate", "20Gbps");
      gpus.sometimes(6, "latency", "0ns", "3us");
    }
  }

  private static void adapter(Keys adapter, Platform platform) {
    adapter.sometimes(12, "ack_every", 1, 3);
    adapter.sometimes(12, "processing_units", 1, 2);
    adapter.sometimes(16, "context_cache", 2, 4);
    adapter.sometimes(16, "wqe_cache", 4);
    adapter.sometimes(16, "translation_cache", 32);
    adapter.sometimes(16, "receive_prefetch", 0, 2, 64);
    adapter.sometimes(16, "path_delay", "0ns", "2us");
    if (platform.has("mlx5")) {
      adapter.sometimes(10, "blueflame", false);
      adapter.sometimes(16, "prefer_blueflame", false);
      adapter.sometimes(10, "scatter_to_cqe", false);
      adapter.sometimes(16, "cqe_size", 128);
      adapter.sometimes(16, "umr_fence", "none", "strong");
    } else if (platform.has("bnxt_re")) {
      adapter.sometimes(10, "push", true, false);
      adapter.sometimes(10, "pow2", true);
    }
  }
}

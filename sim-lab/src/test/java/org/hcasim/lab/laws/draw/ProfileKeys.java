package org.hcasim.lab.laws.draw;

import java.util.List;

/**
 * The values that a profile or a calibration usually gives. An adapter's limits are lowered only as
 * far as every workload still fits.
 */
final class ProfileKeys {
  private static final List<String> CYCLES =
      List.of(
          "wqe_cycles",
          "ack_cycles",
          "read_cycles",
          "receive_cycles",
          "cqe_cycles",
          "key_update_cycles",
          "lso_segment_cycles",
          "dif_block_cycles",
          "miss_cycles",
          "atomic_cycles",
          "doorbell_latency",
          "transmit_latency",
          "receive_latency",
          "cqe_latency",
          "scatter_latency");

  private ProfileKeys() {}

  static void draw(Draft draft) {
    for (String group : List.of("a", "b")) {
      Platform platform = draft.platforms.get(group.equals("a") ? 0 : 1);
      Keys host = draft.top.object("hosts." + group);
      if (draft.dice.oneIn(3)) {
        pipeline(host.object("adapter"));
        ports(host.object("adapter"), draft);
      }
      if (draft.dice.oneIn(3)) {
        family(host.object("adapter"), platform, draft);
      }
      if (draft.dice.oneIn(3)) {
        busAndCpu(host, platform);
      }
      if (draft.dice.oneIn(8)) {
        calibration(host.object("calibration"), platform, draft);
      }
    }
  }

  private static void pipeline(Keys adapter) {
    CYCLES.forEach(key -> adapter.sometimes(6, key, 0, 7, 600));
    adapter.sometimes(6, "packet_cycles", 1, 200);
    adapter.sometimes(8, "clock", "150MHz", "3GHz");
    adapter.sometimes(6, "atomic_locks", 1, 2);
    adapter.sometimes(6, "startup_round_trips", 0, 20);
    adapter.sometimes(6, "startup_bytes", 0, "2KiB", "64KiB");
    adapter.sometimes(6, "fetch_batch", 64, "4KiB");
    adapter.sometimes(6, "send_prefetch", 1, 3, 256);
    adapter.sometimes(6, "transmit_buffer", "4KiB", "1MiB");
    adapter.sometimes(10, "context_size", 16, "4KiB");
    adapter.sometimes(10, "contexts_in_host", true, false);
    adapter.sometimes(6, "key_cache", 4);
    adapter.sometimes(10, "out_of_order", "none", "placement", "selective");
    adapter.sometimes(10, "max_qp", 4096);
    adapter.sometimes(8, "max_qp_init_rd_atom", 4, 64);
    adapter.sometimes(8, "max_qp_rd_atom", 4, 64);
  }

  private static void ports(Keys adapter, Draft draft) {
    adapter.sometimes(10, "layers", List.of(draft.layer));
    adapter.sometimes(10, "rate", "100Gbps", "400Gbps");
    adapter.sometimes(10, "roce_rate", "100Gbps");
    adapter.sometimes(10, "mtu", 4096);
    // PFC needs room for what is on a cable.
    if (draft.layer.equals("ib")) {
      adapter.sometimes(4, "receive_buffer", "16KiB", "4MiB");
    }
  }

  private static void family(Keys adapter, Platform platform, Draft draft) {
    adapter.sometimes(8, "max_qp_wr", 16_384);
    adapter.sometimes(8, "max_cqe", 32_767);
    if (platform.has("mlx5")) {
      adapter.sometimes(4, "blueflame_register", 128, 1024);
      adapter.sometimes(4, "dedicated_registers", 0, 1);
      adapter.sometimes(4, "shared_registers", 1, 2);
      adapter.sometimes(4, "wqe_signature", true);
      if (!adapter.has("kernel")) {
        adapter.sometimes(16, "kernel", "linux");
      }
      adapter.sometimes(16, "umr_fence", "small");
      adapter.sometimes(8, "max_send_wqe", 512);
      adapter.sometimes(8, "max_recv_wqe", 128);
    } else if (platform.has("bnxt_re")) {
      adapter.sometimes(3, "chip", "p4", "p5", "p7");
      adapter.sometimes(3, "wqe_mode", "static", "variable");
      adapter.sometimes(3, "msn_table", true, false);
      // A profile may have more SGEs than a static WQE holds.
      adapter.sometimes(adapter.text("wqe_mode").equals("static") ? 1 : 6, "max_sge", 4, 6);
    } else {
      adapter.sometimes(6, "max_sge", 8);
      adapter.sometimes(6, "max_srq_sge", 4);
      adapter.sometimes(6, "max_desc_sz", 496);
    }
    if (platform.has("mlx5") || platform.has("bnxt_re")) {
      adapter.sometimes(8, "atomics", draft.usesAtomics());
    }
    if (platform.has("mlx5") && platform.driver().equals("kernel")) {
      adapter.set("lso_segment_cycles", draft.dice.pick(0, 100, 5000));
      adapter.set("dif_block_cycles", draft.dice.pick(0, 100, 5000));
    }
    if (platform.driver().equals("udapl")) {
      adapter.sometimes(2, "dapl_max_inline", 0, 100);
      adapter.sometimes(2, "dapl_event_bit", true);
      adapter.sometimes(2, "dapl_max_sge", 8, 28);
      adapter.sometimes(2, "dapl_max_windows", 65_536);
      adapter.set("dapl_peek_cost", draft.dice.pick("0ns", "400ns", "20us"));
    }
  }

  private static void busAndCpu(Keys host, Platform platform) {
    if (!host.has("pcie.gen") && !host.has("pcie.upstream")) {
      host.sometimes(6, "pcie.pcix_clock", "66MHz", "266MHz");
    }
    if (!host.has("pcie.pcix_clock") && !platform.adapter().equals("infinihost")) {
      host.sometimes(4, "pcie.links", 2, 3);
    }
    host.sometimes(4, "pcie.max_read_request", 128, 4096);
    host.sometimes(4, "cpu.doorbell_share", 0, 0.2, 1);
    host.sometimes(4, "cpu.copy_cost", "0ns", "100ns");
    host.sometimes(4, "cpu.recv_post_cost", "0ns", "700ns");
    host.sometimes(4, "cpu.lock_handoff", "0ns", "2us");
    host.sometimes(8, "cpu.page_fault", "0ns", "50us");
  }

  private static void calibration(Keys fitted, Platform platform, Draft draft) {
    fitted.sometimes(2, "profile", platform.adapter(), "connectx-4");
    fitted.sometimes(2, "adapter.wqe_cycles", 10, 300);
    fitted.sometimes(2, "pcie.latency", "150ns", "900ns");
    fitted.sometimes(2, "cpu.post_cost", "40ns", "400ns");
    fitted.sometimes(3, "socket_link.latency", "400ns");
    fitted.sometimes(3, "socket_link.rate", "20Gbps");
    String path = "gpu_paths." + draft.dice.pick("pix", "phb", "sys");
    for (String rate : List.of("read_rate", "write_rate", "two_way_rate")) {
      fitted.sometimes(3, path + "." + rate, "8Gbps", "70Gbps");
    }
    fitted.sometimes(3, path + ".latency", "1us");
    if (!draft.isSteady() && draft.dice.oneIn(3)) {
      fitted.sometimes(2, "socket_link.widen_reads_after", "3us", "1ms");
      fitted.sometimes(2, "socket_link.widen_writes_after", "3us", "1ms");
      fitted.set("jitter.noise", "100ns");
      fitted.set("jitter.stall", "2us");
      fitted.set("jitter.stall_interval", "30us");
    }
  }
}

package org.hcasim.lab.decode;

import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * Software whose message for a failed completion is known from its source code. All of them print
 * the status in decimal. The base given here applies to a vendor code or QP number without {@code
 * 0x}.
 */
enum Printer {
  NCCL("NCCL", 10, "Got completion (?:from peer|with error \\d++, opcode|with error \\(devIndex)"),
  SPDK(
      "SPDK",
      10,
      "Error on CQ 0x|CQ error on Queue Pair|WC error, (?:qid|qp state)| vend 0x\\w++ hw 0x"),
  UCX(
      "UCX",
      16,
      "\\(synd 0x\\w++ vend 0x|completion\\[\\d++\\] with error on|[Ss]end completion with error(?::| on qp)"),
  PINGPONG(
      "rdma-core's examples",
      10,
      "Failed status [\\w ]++\\(\\d++\\) for wr_id|cq completion failed status"),
  PERFTEST(
      "perftest",
      10,
      "Failed status[- ][\\w ()]{1,60}+[:,] (?:wr_id|qp_num|syndrom) |[Bb]ad wc status |Poll send CQ error status="),
  LIBFABRIC("libfabric", 10, "cq_readerr|prov_err|provider errno"),
  /** The base of its vendor code has not been checked against its source. */
  OPEN_MPI("Open MPI", 0, "status number \\d++ for wr_id"),
  /**
   * The kernel's report of an asynchronous QP error, which names a syndrome as if it were a status.
   */
  MLX5_QP_EVENT("the mlx5 kernel driver", 10, "/\\d++: QP \\d++ error: [\\w ]++\\(0x"),
  MLX5_KERNEL("the mlx5 kernel driver", 16, "WC error: \\d++, Message:|mlx5_poll_one:"),
  OLD_MELLANOX("the mthca or mlx4 driver", 16, "local QP operation err \\(QPN"),
  KERNEL_ULP(
      "a kernel ULP",
      16,
      String.join(
          "|",
          "\\(status=\\d++, wrid=\\d++ vend_err", // IPoIB
          "\\bisert?: | failure: [\\w ]++\\(\\d++\\) vend_err", // iSER
          "for CQE\\b|\\bib_srpt?: ", // NVMe over RDMA, SRP
          "\\b(?:rpc|svc|xprt)rdma: |\\(\\d++/0x\\p{XDigit}++\\)", // NFS
          "RDS/IB: ")),
  /** Any other program, whose bases are not known. */
  OTHER("a program", 0, "");

  private final String title;
  private final int base;
  private final Pattern signature;

  Printer(String title, int base, String signature) {
    this.title = title;
    this.base = base;
    this.signature = Pattern.compile(signature);
  }

  static Printer of(String line) {
    return Arrays.stream(values())
        .filter(printer -> printer.signature.matcher(line).find())
        .findFirst()
        .orElse(OTHER);
  }

  String title() {
    return title;
  }

  /** 10 or 16; 0 if it is not known. */
  int base() {
    return base;
  }
}

package org.hcasim.hca.family.mlx5.inspect;

import com.google.common.collect.ImmutableList;
import org.hcasim.hca.inspect.VendorCode;
import org.hcasim.hca.verbs.Status;

/**
 * The known vendor codes. NVIDIA publishes no list; these come from public reports, rdma-core and
 * UCX.
 */
final class VendorCodes {
  private static final String LOCAL_BUFFER =
      "is seen when a local buffer fails its check: look at the lkey, its access rights, and the"
          + " SGE's address and length";
  private static final String FLUSH_CAUSE =
      " a flush: an earlier CQE, or a move to the error state, is the cause";

  static final ImmutableList<VendorCode> KNOWN =
      ImmutableList.of(
          new VendorCode(0x51, Status.LOC_PROT_ERR, LOCAL_BUFFER),
          new VendorCode(0x52, Status.LOC_PROT_ERR, LOCAL_BUFFER),
          new VendorCode(0x53, Status.LOC_PROT_ERR, LOCAL_BUFFER),
          new VendorCode(0x56, Status.LOC_PROT_ERR, LOCAL_BUFFER),
          new VendorCode(
              0x78,
              Status.MW_BIND_ERR,
              "is seen when a UMR fails, as when its key is not in the state that the WQE demands"),
          new VendorCode(
              0x81,
              Status.RETRY_EXC_ERR,
              "is the usual one when no ACK came in time, and says no more than the status"),
          new VendorCode(
              0x87,
              Status.RNR_RETRY_EXC_ERR,
              "is the usual one when the RNR retries run out, and says no more than the status"),
          new VendorCode(
              0x88,
              Status.REM_ACCESS_ERR,
              "is the usual one for the peer's access NAK: look at the rkey, its rights, the range,"
                  + " and the peer QP's access flags"),
          new VendorCode(
              0x89,
              Status.REM_OP_ERR,
              "is the usual one for the peer's operation NAK; the peer's own error CQE has the cause"),
          new VendorCode(
              0x8a,
              Status.REM_INV_REQ_ERR,
              "is the usual one for the peer's invalid-request NAK; the peer's CQE or asynchronous"
                  + " event has the cause"),
          new VendorCode(
              0x93,
              Status.REM_ABORT_ERR,
              "marks a page fault that on-demand paging could not serve"),
          new VendorCode(
              0x99,
              Status.REM_ABORT_ERR,
              "marks a receive that was given up over a PSN; UCX takes it as harmless and reuses"
                  + " the buffer"),
          new VendorCode(0xf4, Status.WR_FLUSH_ERR, "is seen with" + FLUSH_CAUSE),
          new VendorCode(0xf5, Status.WR_FLUSH_ERR, "is seen with" + FLUSH_CAUSE),
          new VendorCode(0xf9, Status.WR_FLUSH_ERR, "is the usual one for" + FLUSH_CAUSE));

  private VendorCodes() {}

  static String explain(int code) {
    return KNOWN.stream()
        .filter(known -> known.code() == code)
        .map(VendorCode::sentence)
        .findFirst()
        .orElseGet(() -> VendorCode.unknown(code));
  }
}

package org.hcasim.lab.decode;

import org.hcasim.hca.verbs.Status;

/** What each completion status usually means, and where to look. */
final class StatusMeanings {
  private StatusMeanings() {}

  static String of(Status status) {
    return switch (status) {
      case SUCCESS -> "The request completed.";
      case LOC_LEN_ERR ->
          "A length is wrong on this side. On a receive, the message was longer than the posted"
              + " buffers (a UD receive needs 40 bytes more, for the GRH). On a send, the message"
              + " is above the port's limit or a UD MTU, or an atomic's buffer is not 8 bytes.";
      case LOC_QP_OP_ERR ->
          "The adapter could not make sense of the WQE: an opcode that this QP type lacks, too many"
              + " SGEs, an address handle of another protection domain, or a ring that was"
              + " overwritten.";
      case LOC_PROT_ERR ->
          "A local buffer failed its key check: the lkey is wrong or deregistered, the SGE runs"
              + " outside its region, the region is of another protection domain, or it lacks"
              + " LOCAL_WRITE where the adapter must write.";
      case WR_FLUSH_ERR ->
          "The QP was in the error state, so the request was thrown away. This is an effect: look"
              + " for the first completion with another status, an asynchronous event, or a"
              + " disconnect.";
      case MW_BIND_ERR ->
          "A bind, fast registration or invalidation failed: the key was not in the state that the"
              + " request needs, or the region does not allow the range or the rights asked for.";
      case BAD_RESP_ERR ->
          "The peer answered with a packet that does not fit the request. Check that the two QPs"
              + " name each other and agree on PSNs and the path MTU.";
      case LOC_ACCESS_ERR ->
          "An RDMA write with immediate from the peer failed its key check on this side. The peer"
              + " sees REM_ACCESS_ERR.";
      case REM_INV_REQ_ERR ->
          "The peer refused the request as invalid: a send longer than its posted receive, an"
              + " operation that its QP does not allow, more reads or atomics than its"
              + " max_dest_rd_atomic, a misaligned atomic, or another path MTU.";
      case REM_ACCESS_ERR ->
          "The peer refused access to its memory: the rkey is wrong, stale or invalidated, the range"
              + " runs outside the region, or the region or QP lacks the remote right. Often the"
              + " peer freed the buffer while the request was in flight.";
      case REM_OP_ERR ->
          "The request was valid, but the peer could not carry it out, most often because its own"
              + " receive WQE has a bad lkey or address. The peer's error CQE has the cause.";
      case RETRY_EXC_ERR ->
          "No acknowledgement came in retry_cnt retries. The peer has gone, its QP is not in RTR or"
              + " RTS, the address, QP number or PSN is wrong, or the fabric drops the packets: a"
              + " path MTU above the network's, or loss without flow control.";
      case RNR_RETRY_EXC_ERR ->
          "The peer had no receive posted, in rnr_retry retries. Post receives earlier or more of"
              + " them, or raise rnr_retry (7 is for ever) or the peer's min_rnr_timer.";
      case REM_ABORT_ERR ->
          "The operation was given up part-way, by the peer or, with on-demand paging, by a page"
              + " fault that could not be served.";
      case LOC_EEC_OP_ERR, LOC_RDD_VIOL_ERR, REM_INV_RD_REQ_ERR, INV_EECN_ERR, INV_EEC_STATE_ERR ->
          "This status belongs to the reliable datagram transport, which these drivers do not"
              + " offer; the dump may be corrupt.";
      case FATAL_ERR -> "The adapter has failed; look in the kernel log for its reset.";
      case RESP_TIMEOUT_ERR -> "A management request got no answer in time.";
      case GENERAL_ERR ->
          "The driver does not know this syndrome. Check the family, and that the dump is whole.";
    };
  }
}

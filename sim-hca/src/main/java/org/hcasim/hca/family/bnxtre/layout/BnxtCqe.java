package org.hcasim.hca.family.bnxtre.layout;

import java.util.List;
import org.hcasim.hca.verbs.Status;

/**
 * A CQE of 32 bytes. It names its QP only by the handle that the driver gave at creation.
 *
 * <pre>
 *             0-7                8-15         16-23            24           25      26-27  28-31
 * send        handle             SQ index                      type, phase  status
 * RC receive  length, immediate  handle                        type, phase  status  flags  tag
 * UD receive  length, immediate  handle       MAC, source QPN  type, phase  status  flags  tag
 * terminal    handle             SQ, RQ index                  type, phase
 * </pre>
 */
public final class BnxtCqe {
  public static final int BYTES = 32;

  public static final int SQ_INDEX = 8;
  public static final int RQ_INDEX = 10;
  public static final int LENGTH = 0;
  public static final int IMMEDIATE = 4;
  public static final int SOURCE_MAC = 16;

  /** The last four bytes of the MAC. */
  public static final int SOURCE_LID = 18;

  public static final int SOURCE_QPN_LOW = 22;
  public static final int TYPE_AND_PHASE = 24;
  public static final int STATUS = 25;
  public static final int FLAGS = 26;
  public static final int TAG = 28;
  public static final int SOURCE_QPN_HIGH = 31;

  public static final int PHASE = 1;
  public static final int PUSHED = 0x20;
  public static final int UD_LENGTH_MASK = 0x3fff;

  public static final int SEND = 0;
  public static final int RC_RECEIVE = 1;
  public static final int UD_RECEIVE = 2;
  public static final int RAW_RECEIVE = 3;
  public static final int TERMINAL = 0xe;
  public static final int RESIZE = 0xf;

  public static final int FROM_SRQ = 1;
  public static final int WITH_IMMEDIATE = 2;
  public static final int WITH_INVALIDATE = 4;
  public static final int RDMA_WRITE = 8;
  public static final int ROCE_V2_IPV4 = 2 << 4;

  /** A receive status that the driver handles without reporting a completion. */
  public static final int HARDWARE_FLUSH = 8;

  private static final List<Status> SEND_STATUSES =
      List.of(
          Status.SUCCESS,
          Status.BAD_RESP_ERR,
          Status.LOC_LEN_ERR,
          Status.LOC_QP_OP_ERR,
          Status.LOC_PROT_ERR,
          Status.MW_BIND_ERR,
          Status.REM_INV_REQ_ERR,
          Status.REM_ACCESS_ERR,
          Status.REM_OP_ERR,
          Status.RNR_RETRY_EXC_ERR,
          Status.RETRY_EXC_ERR,
          Status.WR_FLUSH_ERR);
  private static final List<Status> RECEIVE_STATUSES =
      List.of(
          Status.SUCCESS,
          Status.LOC_ACCESS_ERR,
          Status.LOC_LEN_ERR,
          Status.LOC_PROT_ERR,
          Status.LOC_QP_OP_ERR,
          Status.MW_BIND_ERR,
          Status.REM_INV_REQ_ERR,
          Status.WR_FLUSH_ERR,
          Status.WR_FLUSH_ERR);

  private BnxtCqe() {}

  public static int type(int typeAndPhase) {
    return typeAndPhase >>> 1 & 0xf;
  }

  public static boolean isReceive(int type) {
    return type == RC_RECEIVE || type == UD_RECEIVE || type == RAW_RECEIVE;
  }

  public static int handleOffset(int type) {
    return isReceive(type) ? Long.BYTES : 0;
  }

  public static Status status(boolean receive, int code) {
    List<Status> statuses = receive ? RECEIVE_STATUSES : SEND_STATUSES;
    return code < statuses.size() ? statuses.get(code) : Status.GENERAL_ERR;
  }

  /** A status that has no code of its own is written as a local QP operation error. */
  public static int code(boolean receive, Status status) {
    List<Status> statuses = receive ? RECEIVE_STATUSES : SEND_STATUSES;
    int code = statuses.indexOf(status);
    return code >= 0 ? code : statuses.indexOf(Status.LOC_QP_OP_ERR);
  }
}

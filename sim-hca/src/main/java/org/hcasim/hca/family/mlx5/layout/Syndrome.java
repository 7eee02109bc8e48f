package org.hcasim.hca.family.mlx5.layout;

import org.hcasim.hca.verbs.Status;

/**
 * The syndromes of error CQEs, each with the vendor code that adapters usually give it, if known.
 */
public enum Syndrome {
  LOCAL_LENGTH(0x01, Status.LOC_LEN_ERR, 0),
  LOCAL_OPERATION(0x02, Status.LOC_QP_OP_ERR, 0),
  LOCAL_PROTECTION(0x04, Status.LOC_PROT_ERR, 0x51),
  FLUSH(0x05, Status.WR_FLUSH_ERR, 0xf9),
  BIND(0x06, Status.MW_BIND_ERR, 0x78),
  BAD_RESPONSE(0x10, Status.BAD_RESP_ERR, 0),
  LOCAL_ACCESS(0x11, Status.LOC_ACCESS_ERR, 0),
  REMOTE_INVALID_REQUEST(0x12, Status.REM_INV_REQ_ERR, 0x8a),
  REMOTE_ACCESS(0x13, Status.REM_ACCESS_ERR, 0x88),
  REMOTE_OPERATION(0x14, Status.REM_OP_ERR, 0x89),
  RETRIES(0x15, Status.RETRY_EXC_ERR, 0x81),
  RNR_RETRIES(0x16, Status.RNR_RETRY_EXC_ERR, 0x87),
  REMOTE_ABORT(0x22, Status.REM_ABORT_ERR, 0x93),
  OTHER(0xff, Status.GENERAL_ERR, 0);

  private final int code;
  private final Status status;
  private final int vendorCode;

  Syndrome(int code, Status status, int vendorCode) {
    this.code = code;
    this.status = status;
    this.vendorCode = vendorCode;
  }

  public static Syndrome withCode(int code) {
    for (Syndrome syndrome : values()) {
      if (syndrome.code == code) {
        return syndrome;
      }
    }
    return OTHER;
  }

  public static Syndrome of(Status status) {
    for (Syndrome syndrome : values()) {
      if (syndrome.status == status) {
        return syndrome;
      }
    }
    return OTHER;
  }

  public int code() {
    return code;
  }

  public Status status() {
    return status;
  }

  public int vendorCode() {
    return vendorCode;
  }
}

package org.hcasim.hca.family.mlx5.inspect;

import org.hcasim.hca.family.mlx5.layout.Mlx5Cqe;
import org.hcasim.hca.family.mlx5.layout.Syndrome;
import org.hcasim.hca.family.mlx5.layout.WqeOpcode;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/** The fields of a CQE of either size. */
final class Mlx5CqeFields {
  private final Annotation cqe;
  private final int at;
  private final int last;
  private final int opcode;

  Mlx5CqeFields(Annotation cqe) {
    this.cqe = cqe;
    this.at = cqe.lengthBytes() >= 2 * Mlx5Cqe.BYTES ? Mlx5Cqe.BYTES : 0;
    this.last = (int) cqe.read(at + Mlx5Cqe.OPCODE_AND_OWNER, 1);
    this.opcode = last >>> 4;
  }

  void annotate() {
    String kind = kind();
    cqe.segment("completion");
    if (opcode == Mlx5Cqe.REQUESTER_ERROR || opcode == Mlx5Cqe.RESPONDER_ERROR) {
      error();
    } else if (opcode == Mlx5Cqe.SIGNATURE_ERROR) {
      signatureError();
    } else if (opcode <= Mlx5Cqe.SEND_WITH_INV) {
      success();
    } else if (kind == null) {
      cqe.problem("CQE opcode " + opcode + " is unknown");
    } else {
      cqe.note("This entry completes no request: it is marked as " + kind + ".");
    }
    boolean send = opcode == Mlx5Cqe.REQUESTER || opcode == Mlx5Cqe.REQUESTER_ERROR;
    if (send) {
      String name = SendFields.opcodeName((int) cqe.read(at + Mlx5Cqe.OPCODE_AND_QPN, 1));
      cqe.field(at + Mlx5Cqe.OPCODE_AND_QPN, 1, "WQE opcode", name);
      cqe.fact("opcode", name);
    }
    cqe.fact("qpn", cqe.hex(at + Mlx5Cqe.OPCODE_AND_QPN + 1, 3, "QPN"));
    long counter = cqe.decimal(at + Mlx5Cqe.WQE_COUNTER, 2, "WQE counter");
    if (cqe.status() != null) {
      cqe.fact("wqe_counter", counter);
      cqe.fact("queue", send ? "send" : "recv");
    }
    cqe.hex(at + Mlx5Cqe.SIGNATURE, 1, "signature");
    cqe.field(
        at + Mlx5Cqe.OPCODE_AND_OWNER, 1, "CQE opcode", opcode + (kind == null ? "" : " " + kind));
    cqe.field(
        at + Mlx5Cqe.OPCODE_AND_OWNER, 1, "solicited", (last & Mlx5Cqe.SOLICITED) == 0 ? "0" : "1");
    cqe.field(at + Mlx5Cqe.OPCODE_AND_OWNER, 1, "owner", String.valueOf(last & Mlx5Cqe.OWNER));
    if (cqe.read(at + Mlx5Cqe.OPCODE_AND_QPN, Long.BYTES) == 0) {
      cqe.problem("its last eight bytes are zero, as no CQE's are");
    }
  }

  private @Nullable String kind() {
    return switch (opcode) {
      case Mlx5Cqe.REQUESTER -> "requester";
      case Mlx5Cqe.WRITE_WITH_IMM -> "write with immediate received";
      case Mlx5Cqe.SEND -> "send received";
      case Mlx5Cqe.SEND_WITH_IMM -> "send with immediate received";
      case Mlx5Cqe.SEND_WITH_INV -> "send with invalidate received";
      case Mlx5Cqe.RESIZE -> "the end of a resized ring";
      case Mlx5Cqe.NO_PACKET -> "no packet";
      case Mlx5Cqe.SIGNATURE_ERROR -> "signature error";
      case Mlx5Cqe.REQUESTER_ERROR -> "requester error";
      case Mlx5Cqe.RESPONDER_ERROR -> "responder error";
      case Mlx5Cqe.INVALID -> "not written yet";
      default -> null;
    };
  }

  private void success() {
    cqe.outcome(Status.SUCCESS, 0);
    int format = last & Mlx5Cqe.FORMAT_MASK;
    long byteCount = cqe.read(at + Mlx5Cqe.BYTE_COUNT, 4);
    if (format == Mlx5Cqe.FORMAT_MASK) {
      cqe.note("This is the title of a compressed group; its byte count is the number of CQEs.");
    } else if (format == Mlx5Cqe.SCATTER_64 && at == 0) {
      cqe.note("The payload is in the 64 bytes before these.");
    } else if (format != 0) {
      int room =
          Mlx5Cqe.scatterLimitBytes(
              format == Mlx5Cqe.SCATTER_32 ? Mlx5Cqe.BYTES : 2 * Mlx5Cqe.BYTES);
      cqe.field(
          format == Mlx5Cqe.SCATTER_32 ? at : 0,
          (int) Math.min(room, byteCount),
          "payload",
          "scattered to the CQE");
    }
    if (opcode != Mlx5Cqe.REQUESTER && format != Mlx5Cqe.SCATTER_32) {
      long source = cqe.read(at + Mlx5Cqe.SOURCE, 4);
      cqe.decimal(at + Mlx5Cqe.PATH_BITS, 1, "path bits");
      cqe.decimal(at + Mlx5Cqe.SOURCE_LID, 2, "source LID");
      cqe.field(
          at + Mlx5Cqe.SOURCE,
          1,
          "SL",
          (source >>> 24 & 0xf) + ((source & Mlx5Cqe.GRH_MASK) == 0 ? "" : ", with a GRH"));
      cqe.hex(at + Mlx5Cqe.SOURCE + 1, 3, "source QPN");
    }
    cqe.decimal(at + Mlx5Cqe.USER_INDEX + 1, 3, "user index or SRQ");
    if (opcode != Mlx5Cqe.REQUESTER) {
      cqe.hex(
          at + Mlx5Cqe.IMMEDIATE,
          4,
          opcode == Mlx5Cqe.SEND
              ? "P_Key index"
              : opcode == Mlx5Cqe.SEND_WITH_INV ? "invalidated key" : "immediate");
      cqe.fact("opcode", opcode == Mlx5Cqe.WRITE_WITH_IMM ? "RECV_RDMA_WITH_IMM" : "RECV");
    }
    cqe.decimal(at + Mlx5Cqe.BYTE_COUNT, 4, "byte count");
    cqe.decimal(at + Mlx5Cqe.TIMESTAMP, 8, "timestamp");
  }

  private void error() {
    cqe.decimal(at + Mlx5Cqe.USER_INDEX + 1, 3, "user index or SRQ");
    cqe.hex(at + Mlx5Cqe.HARDWARE_SYNDROME, 2, "hardware syndrome and type");
    int vendorCode = (int) cqe.hex(at + Mlx5Cqe.VENDOR_SYNDROME, 1, "vendor syndrome");
    int code = (int) cqe.read(at + Mlx5Cqe.SYNDROME, 1);
    Syndrome syndrome = Syndrome.withCode(code);
    cqe.field(at + Mlx5Cqe.SYNDROME, 1, "syndrome", Annotation.hex(code) + " " + syndrome.status());
    cqe.outcome(syndrome.status(), vendorCode);
    cqe.note(VendorCodes.explain(vendorCode));
    if (syndrome == Syndrome.BIND
        && cqe.read(at + Mlx5Cqe.OPCODE_AND_QPN, 1) == WqeOpcode.UMR.code()) {
      cqe.note(
          "Any failed UMR gives this status: a registration or an invalidation as well as a bind.");
    }
  }

  private void signatureError() {
    cqe.hex(at + Mlx5Cqe.EXPECTED_GUARD_AND_TAG, 4, "expected guard and tag");
    cqe.hex(at + Mlx5Cqe.ACTUAL_GUARD_AND_TAG, 4, "actual guard and tag");
    cqe.hex(at + Mlx5Cqe.EXPECTED_REFERENCE, 4, "expected reference tag");
    cqe.hex(at + Mlx5Cqe.ACTUAL_REFERENCE, 4, "actual reference tag");
    cqe.flags(
        at + Mlx5Cqe.SIGNATURE_SYNDROME,
        1,
        "mismatch",
        "",
        "",
        "",
        "REFERENCE_TAG",
        "APPLICATION_TAG",
        "GUARD");
    cqe.hex(at + Mlx5Cqe.SIGNATURE_KEY, 4, "key");
    cqe.decimal(at + Mlx5Cqe.SIGNATURE_OFFSET, 8, "offset");
    cqe.note(
        "A block failed its T10-DIF check. The driver records this on the key and returns no completion for it.");
  }
}

package org.hcasim.hca.family.bnxtre.inspect;

import org.hcasim.hca.family.bnxtre.layout.Cqe;
import org.hcasim.hca.family.bnxtre.layout.Wqe;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.Status;

/** The fields of a CQE. */
final class CqeFields {
  private CqeFields() {}

  static void name(Annotation cqe) {
    int marks = (int) cqe.read(Cqe.TYPE_AND_PHASE, 1);
    int type = Cqe.type(marks);
    int code = (int) cqe.read(Cqe.STATUS, 1);
    boolean receive = Cqe.isReceive(type);
    Status status = type == Cqe.TERMINAL ? Status.WR_FLUSH_ERR : Cqe.status(receive, code);
    String name =
        switch (type) {
          case Cqe.SEND -> "send";
          case Cqe.RC_RECEIVE -> "RC receive";
          case Cqe.UD_RECEIVE -> "UD receive";
          case Cqe.RAW_RECEIVE -> "raw or QP1 receive";
          case Cqe.TERMINAL -> "terminal";
          case Cqe.RESIZE -> "end of a resized ring";
          default -> {
            cqe.problem("CQE type " + type + " is unknown");
            yield "unknown";
          }
        };
    cqe.outcome(status, code);
    if (receive) {
      receiveCompletion(cqe, type, status);
    } else {
      requesterCompletion(cqe, type);
    }
    cqe.field(Cqe.TYPE_AND_PHASE, 1, "type", type + " " + name);
    cqe.field(Cqe.TYPE_AND_PHASE, 1, "phase", String.valueOf(marks & Cqe.PHASE));
    if (type == Cqe.SEND) {
      cqe.field(Cqe.TYPE_AND_PHASE, 1, "pushed", (marks & Cqe.PUSHED) != 0 ? "1" : "0");
    }
    cqe.field(Cqe.STATUS, 1, "status", code + " " + Cqe.status(receive, code));
    if (receive) {
      cqe.flags(Cqe.FLAGS, 2, "flags", "SRQ", "IMMEDIATE", "INVALIDATE", "RDMA_WRITE");
      long tag = cqe.read(Cqe.TAG, 4) & Wqe.ID_MASK;
      cqe.field(Cqe.TAG, 3, "tag", String.valueOf(tag));
      cqe.fact("wqe_counter", tag);
    }
    cqe.fact("handle", Annotation.hex(cqe.read(Cqe.handleOffset(type), 8)));
    cqe.note(
        "A bnxt_re CQE holds no QP number, only the handle that the driver gave its QP;"
            + " the driver zeroes it after polling. Its vendor code is the raw status.");
  }

  private static void requesterCompletion(Annotation cqe, int type) {
    cqe.hex(0, 8, "QP handle");
    cqe.fact("wqe_counter", cqe.decimal(Cqe.SQ_INDEX, 2, "SQ consumer index"));
    if (type == Cqe.SEND) {
      cqe.fact("queue", "send");
    } else if (type == Cqe.TERMINAL) {
      cqe.decimal(Cqe.RQ_INDEX, 2, "RQ consumer index");
      cqe.note("The QP has entered the error state; the driver now flushes both its queues.");
    }
    if (cqe.read(12, 4) != 0 || cqe.read(16, 8) != 0 || cqe.read(Cqe.FLAGS, 6) != 0) {
      cqe.problem("bytes that this type of CQE leaves zero are set");
    }
  }

  private static void receiveCompletion(Annotation cqe, int type, Status status) {
    long length = cqe.read(Cqe.LENGTH, 4);
    if (type != Cqe.RC_RECEIVE) {
      length &= Cqe.UD_LENGTH_MASK;
    }
    cqe.field(Cqe.LENGTH, type == Cqe.RC_RECEIVE ? 4 : 2, "length", String.valueOf(length));
    cqe.hex(Cqe.IMMEDIATE, 4, "immediate or invalidated key");
    cqe.hex(Long.BYTES, 8, "QP handle");
    cqe.fact("queue", "recv");
    if (status == Status.SUCCESS) {
      boolean written = type == Cqe.RC_RECEIVE && (cqe.read(Cqe.FLAGS, 2) & Cqe.RDMA_WRITE) != 0;
      cqe.fact(
          "opcode", (written ? CompletionOpcode.RECV_RDMA_WITH_IMM : CompletionOpcode.RECV).name());
      cqe.fact("byte_len", length);
    }
    if (type == Cqe.UD_RECEIVE) {
      long qpn = cqe.read(Cqe.SOURCE_QPN_HIGH, 1) << Short.SIZE | cqe.read(Cqe.SOURCE_QPN_LOW, 2);
      cqe.field(Cqe.SOURCE_MAC, 6, "source MAC", "");
      cqe.field(Cqe.SOURCE_QPN_LOW, 2, "source QPN", String.valueOf(qpn));
    }
  }
}

package org.hcasim.hca.family.mthca.inspect;

import org.hcasim.hca.family.mthca.layout.Cqe;
import org.hcasim.hca.family.mthca.layout.Generation;
import org.hcasim.hca.family.mthca.layout.Wqe;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.Status;

/** The fields of a CQE. */
final class CqeFields {
  private CqeFields() {}

  static void name(Annotation cqe, Generation generation) {
    int opcode = (int) cqe.read(Cqe.OPCODE, 1);
    boolean failed = opcode >= Cqe.RECEIVE_ERROR;
    boolean send =
        failed ? opcode == Cqe.SEND_ERROR : (cqe.read(Cqe.DIRECTION, 1) & Cqe.IS_SEND) != 0;
    cqe.segment("cqe");
    long qpn = cqe.hex(Cqe.QPN, 4, "qpn");
    if (failed) {
      nameError(cqe, send, generation);
    } else {
      cqe.outcome(Status.SUCCESS, 0);
      if (!send) {
        nameSource(cqe, Cqe.arrived(opcode));
      }
      cqe.fact("byte_len", cqe.decimal(Cqe.BYTE_COUNT, 4, "byte_count"));
    }
    cqe.fact("qpn", qpn);
    cqe.fact("queue", send ? "send" : "recv");
    nameWqe(cqe);
    nameOpcode(cqe, opcode, send);
    cqe.field(Cqe.DIRECTION, 1, "is_send", String.valueOf(cqe.read(Cqe.DIRECTION, 1) >> 7));
    long owner = cqe.read(Cqe.OWNER, 1);
    cqe.field(Cqe.OWNER, 1, "owner", owner >= Cqe.OWNED_BY_ADAPTER ? "adapter" : "software");
    if (owner >= Cqe.OWNED_BY_ADAPTER) {
      cqe.note("The adapter owns this entry: software has already polled it, or it is unused.");
    }
    if (qpn >>> 24 != 0) {
      cqe.problem(Annotation.hex(qpn) + " is too long for a QP number");
    }
  }

  private static void nameError(Annotation cqe, boolean send, Generation generation) {
    int syndrome = (int) cqe.read(Cqe.SYNDROME, 1);
    Status status = Cqe.status(syndrome);
    cqe.field(Cqe.SYNDROME, 1, "syndrome", Annotation.hex(syndrome) + " " + status);
    cqe.outcome(status, (int) cqe.hex(Cqe.VENDOR_CODE, 1, "vendor_err"));
    long following = cqe.decimal(Cqe.DOORBELL_COUNT, 2, "db_cnt");
    if (status == Status.GENERAL_ERR) {
      cqe.note("The drivers know no syndrome " + Annotation.hex(syndrome) + ".");
    }
    if (generation == Generation.TAVOR && (send || following > 0)) {
      cqe.note(
          "On Tavor one error CQE stands for many: the driver also flushes "
              + (send
                  ? "the rest of this WQE's list, and the lists of db_cnt later doorbells."
                  : "db_cnt later receives."));
    }
  }

  private static void nameSource(Annotation cqe, Opcode arrived) {
    long path = cqe.read(Cqe.PATH, 2);
    cqe.hex(Cqe.SOURCE_QPN + 1, 3, "source_qpn");
    cqe.field(Cqe.PATH, 2, "sl", String.valueOf(path >> Cqe.PATH_LEVEL_SHIFT));
    cqe.field(Cqe.PATH, 2, "grh", (path & Cqe.PATH_GRH) != 0 ? "1" : "0");
    cqe.field(Cqe.PATH, 2, "path_bits", String.valueOf(path & Cqe.PATH_BITS_MASK));
    cqe.decimal(Cqe.SOURCE_LID, 2, "source_lid");
    if (arrived.hasImmediate()) {
      cqe.hex(Cqe.IMMEDIATE, 4, "immediate");
    } else {
      cqe.decimal(Cqe.IMMEDIATE, 2, "pkey_index");
    }
  }

  private static void nameWqe(Annotation cqe) {
    int word = (int) cqe.read(Cqe.WQE, 4);
    long offset = Integer.toUnsignedLong(word & Wqe.OFFSET_MASK);
    cqe.field(Cqe.WQE, 4, "wqe_offset", Annotation.hex(offset));
    cqe.field(Cqe.WQE, 4, "wqe_size", WqeFields.sizeInWords(word));
    cqe.fact("wqe_offset", offset);
    if (word < 0) {
      cqe.note("A negative offset is a fault of some firmware, and means the ring's final slot.");
    }
  }

  private static void nameOpcode(Annotation cqe, int code, boolean send) {
    String name;
    if (code >= Cqe.RECEIVE_ERROR) {
      cqe.field(
          Cqe.OPCODE,
          1,
          "opcode",
          Annotation.hex(code) + (send ? " send error" : " receive error"));
      return;
    } else if (send) {
      Opcode opcode = Wqe.opcode(code);
      name = opcode == null ? null : opcode.name();
    } else {
      name = Cqe.endsReceive(code) ? Cqe.arrived(code).name() : null;
    }
    cqe.field(Cqe.OPCODE, 1, "opcode", Annotation.hex(code) + (name == null ? "" : " " + name));
    if (name == null) {
      cqe.problem(
          "opcode " + Annotation.hex(code) + " completes no " + (send ? "send" : "receive"));
    } else {
      cqe.fact("opcode", name);
    }
  }
}

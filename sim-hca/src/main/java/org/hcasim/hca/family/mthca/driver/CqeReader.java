package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.family.mthca.layout.Cqe;
import org.hcasim.hca.family.mthca.layout.Wqe;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;

/** Reads all of a work completion that a CQE holds, which is everything but the request's id. */
public final class CqeReader {
  private CqeReader() {}

  public static void read(byte[] cqe, WorkCompletion into) {
    into.qpn = Bytes.getInt(cqe, Cqe.QPN);
    into.flags = 0;
    into.byteCount = 0;
    if (Cqe.isError(cqe)) {
      into.status = Cqe.status(Bytes.getByte(cqe, Cqe.SYNDROME));
      into.vendorError = Bytes.getByte(cqe, Cqe.VENDOR_CODE);
      return;
    }
    into.status = Status.SUCCESS;
    into.vendorError = 0;
    if (Cqe.hasSendBit(cqe)) {
      readSend(cqe, into);
    } else {
      readReceive(cqe, into);
    }
  }

  private static void readSend(byte[] cqe, WorkCompletion into) {
    Opcode known = Wqe.opcode(Bytes.getByte(cqe, Cqe.OPCODE));
    Opcode opcode = known == null ? Opcode.SEND : known;
    into.opcode = CompletionOpcode.of(opcode);
    if (opcode.hasImmediate()) {
      into.flags = WorkCompletion.WITH_IMM;
    }
    if (opcode.isReadOrAtomic()) {
      into.byteCount = byteCount(cqe);
    }
  }

  private static void readReceive(byte[] cqe, WorkCompletion into) {
    Opcode arrived = Cqe.arrived(Bytes.getByte(cqe, Cqe.OPCODE));
    int path = Bytes.getShort(cqe, Cqe.PATH);
    into.opcode = arrived.isWrite() ? CompletionOpcode.RECV_RDMA_WITH_IMM : CompletionOpcode.RECV;
    into.byteCount = byteCount(cqe);
    into.flags =
        (arrived.hasImmediate() ? WorkCompletion.WITH_IMM : 0)
            | ((path & Cqe.PATH_GRH) != 0 ? WorkCompletion.GRH : 0);
    into.immediate = arrived.hasImmediate() ? Bytes.getInt(cqe, Cqe.IMMEDIATE) : 0;
    into.pkeyIndex = Bytes.getShort(cqe, Cqe.IMMEDIATE);
    into.sourceQpn = Bytes.getInt(cqe, Cqe.SOURCE_QPN) & 0xff_ffff;
    into.sourceLid = Bytes.getShort(cqe, Cqe.SOURCE_LID);
    into.serviceLevel = path >> Cqe.PATH_LEVEL_SHIFT;
    into.pathBits = path & Cqe.PATH_BITS_MASK;
  }

  private static long byteCount(byte[] cqe) {
    return Integer.toUnsignedLong(Bytes.getInt(cqe, Cqe.BYTE_COUNT));
  }
}

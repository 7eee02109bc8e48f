package org.hcasim.hca.device.send;

import org.hcasim.hca.device.key.KeyTable;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.wire.Psn;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.Status;

/** The checks of a send WQE before its first packet: opcode, length and local keys. */
final class WqeCheck {
  private static final long MAX_MESSAGE_BYTES = 1L << 31;

  private WqeCheck() {}

  /** Sets the WQE's length and number of PSNs and, if it is not valid, its fault. */
  static void check(ActiveWqe wqe, QpCore qp, SendTransport transport, KeyTable keys) {
    Opcode opcode = wqe.opcode;
    boolean readOrAtomic = opcode.isReadOrAtomic();
    wqe.lengthBytes = wqe.inlineBytes + wqe.sges.totalBytes();
    wqe.psnCount = Psn.count(wqe.lengthBytes, qp.mtuShift());
    long messageBytes = wqe.lengthBytes;
    if (wqe.isTso()) {
      wqe.psnCount = (int) Math.max(1, (wqe.sges.totalBytes() + wqe.mssBytes - 1) / wqe.mssBytes);
      messageBytes = wqe.inlineBytes + Math.min(wqe.mssBytes, wqe.sges.totalBytes());
    }
    String refusal =
        wqe.buffers.check(keys, readOrAtomic ? Access.LOCAL_WRITE : Access.LOCAL_READ, qp.qpn());
    if (!transport.allows(opcode) || (readOrAtomic && wqe.inlineBytes > 0)) {
      String what = (wqe.inlineBytes > 0 ? "an inline " : "") + opcode;
      wqe.setFault(Status.LOC_QP_OP_ERR, what + " is not allowed on " + qp.context().type());
    } else if (wqe.lengthBytes > MAX_MESSAGE_BYTES
        || (opcode.isAtomic() && wqe.lengthBytes != RdmaPacket.ATOMIC_BYTES)) {
      wqe.setFault(Status.LOC_LEN_ERR, opcode + " cannot move " + wqe.lengthBytes + " bytes");
    } else if (messageBytes > qp.mtuBytes() && !transport.segmentsMessages()) {
      wqe.setFault(
          Status.LOC_LEN_ERR,
          "a datagram of " + messageBytes + " bytes exceeds the MTU of " + qp.mtuBytes());
    } else if (refusal != null) {
      wqe.setFault(Status.LOC_PROT_ERR, refusal);
    }
  }
}

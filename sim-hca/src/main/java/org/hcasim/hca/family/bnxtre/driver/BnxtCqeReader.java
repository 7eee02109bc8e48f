package org.hcasim.hca.family.bnxtre.driver;

import static org.hcasim.hca.host.Bytes.getByte;
import static org.hcasim.hca.host.Bytes.getInt;
import static org.hcasim.hca.host.Bytes.getIntLe;
import static org.hcasim.hca.host.Bytes.getShortLe;

import org.hcasim.hca.family.bnxtre.layout.BnxtCqe;
import org.hcasim.hca.family.bnxtre.layout.BnxtWqe;
import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;

/** Fills the array of one poll call, from CQEs and from the driver's records of posted requests. */
final class BnxtCqeReader {
  private final boolean kernel;
  private WorkCompletion[] completions = new WorkCompletion[0];
  private int max;
  private int count;

  BnxtCqeReader(boolean kernel) {
    this.kernel = kernel;
  }

  void begin(WorkCompletion[] into, int limit) {
    completions = into;
    max = limit;
    count = 0;
  }

  int count() {
    return count;
  }

  boolean isFull() {
    return count >= max;
  }

  /**
   * Processes a CQE. Returns false if the array became full first; the CQE must then be processed
   * again.
   */
  boolean read(byte[] cqe, BnxtQp qp) {
    int type = BnxtCqe.type(getByte(cqe, BnxtCqe.TYPE_AND_PHASE));
    if (type == BnxtCqe.SEND) {
      return readSend(cqe, qp);
    }
    if (type == BnxtCqe.TERMINAL) {
      qp.startFlushingSends();
      qp.startFlushingReceives();
    } else if (BnxtCqe.isReceive(type)) {
      readReceive(cqe, type, qp);
    }
    return true;
  }

  /** Returns whether every send of the QP has now been reported. */
  boolean flushSends(BnxtQp qp) {
    while (!isFull() && !qp.sends().isEmpty()) {
      addSend(qp, qp.sends().retire(), Status.WR_FLUSH_ERR);
    }
    return qp.sends().isEmpty();
  }

  boolean flushReceives(BnxtQp qp) {
    while (!isFull() && qp.receives().expects(0)) {
      add(qp, qp.receives().retire(0), Status.WR_FLUSH_ERR).opcode = CompletionOpcode.RECV;
    }
    return !qp.receives().expects(0);
  }

  /** One CQE completes every request up to its index, and each signalled one is reported. */
  private boolean readSend(byte[] cqe, BnxtQp qp) {
    BnxtSendQueue sends = qp.sends();
    int index = getShortLe(cqe, BnxtCqe.SQ_INDEX);
    int code = getByte(cqe, BnxtCqe.STATUS);
    // After an error, the user driver ignores the index and reports the oldest request as the
    // failed one.
    while (code == 0
        ? sends.oldestEndsBy(index)
        : kernel && !sends.isEmpty() && sends.oldestPrecedes(index)) {
      if (isFull()) {
        return false;
      }
      BnxtSendQueue.Posted done = sends.retire();
      if (done.signaled) {
        addSend(qp, done, Status.SUCCESS);
      }
    }
    if (code != 0 && !sends.isEmpty()) {
      if (isFull()) {
        return false;
      }
      addSend(qp, sends.retire(), BnxtCqe.status(false, code)).vendorError = code;
      qp.startFlushingSends();
    }
    return true;
  }

  private void readReceive(byte[] cqe, int type, BnxtQp qp) {
    int tag = getIntLe(cqe, BnxtCqe.TAG) & BnxtWqe.ID_MASK;
    int code = getByte(cqe, BnxtCqe.STATUS);
    if (code != 0) {
      qp.startFlushingReceives();
    }
    if (code == BnxtCqe.HARDWARE_FLUSH || !qp.receives().expects(tag)) {
      return;
    }
    WorkCompletion wc = add(qp, qp.receives().retire(tag), BnxtCqe.status(true, code));
    int flags = getShortLe(cqe, BnxtCqe.FLAGS);
    boolean written = type == BnxtCqe.RC_RECEIVE && (flags & BnxtCqe.RDMA_WRITE) != 0;
    wc.opcode = written ? CompletionOpcode.RECV_RDMA_WITH_IMM : CompletionOpcode.RECV;
    wc.vendorError = code;
    wc.byteCount = Integer.toUnsignedLong(getIntLe(cqe, BnxtCqe.LENGTH));
    wc.immediate = getIntLe(cqe, BnxtCqe.IMMEDIATE);
    wc.flags = (flags & BnxtCqe.WITH_IMMEDIATE) != 0 ? WorkCompletion.WITH_IMM : 0;
    if (type == BnxtCqe.UD_RECEIVE) {
      wc.byteCount &= BnxtCqe.UD_LENGTH_MASK;
      wc.flags |= WorkCompletion.GRH;
      wc.sourceLid = getInt(cqe, BnxtCqe.SOURCE_LID);
      wc.sourceQpn =
          getByte(cqe, BnxtCqe.SOURCE_QPN_HIGH) << Short.SIZE
              | getShortLe(cqe, BnxtCqe.SOURCE_QPN_LOW);
    } else if ((flags & BnxtCqe.WITH_INVALIDATE) != 0) {
      wc.flags |= WorkCompletion.WITH_INV;
    }
  }

  private WorkCompletion addSend(BnxtQp qp, BnxtSendQueue.Posted request, Status status) {
    WorkCompletion wc = add(qp, request.wrId, status);
    wc.opcode = request.opcode;
    wc.byteCount = request.lengthBytes;
    return wc;
  }

  private WorkCompletion add(BnxtQp qp, long wrId, Status status) {
    WorkCompletion wc = completions[count++];
    wc.wrId = wrId;
    wc.status = status;
    wc.qpn = qp.number();
    wc.vendorError = 0;
    wc.byteCount = 0;
    wc.immediate = 0;
    wc.flags = 0;
    wc.sourceQpn = 0;
    wc.sourceLid = 0;
    return wc;
  }
}

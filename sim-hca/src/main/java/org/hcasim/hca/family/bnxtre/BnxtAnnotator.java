package org.hcasim.hca.family.bnxtre;

import java.nio.ByteOrder;
import java.util.List;
import org.hcasim.hca.family.bnxtre.layout.Cqe;
import org.hcasim.hca.family.bnxtre.layout.Doorbell;
import org.hcasim.hca.family.bnxtre.layout.FastRegister;
import org.hcasim.hca.family.bnxtre.layout.Wqe;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Annotator;
import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.Status;

/** Names the fields of bnxt_re's WQEs, CQEs and doorbells. */
final class BnxtAnnotator implements Annotator {
  private static final List<String> DOORBELL_TYPES =
      List.of(
          "SQ",
          "RQ",
          "SRQ",
          "arm SRQ",
          "CQ consumed",
          "arm CQ for solicited",
          "arm CQ",
          "enable arming of a CQ",
          "enable arming of an SRQ",
          "CQ resize seen",
          "notification queue consumed",
          "arm notification queue",
          "push start",
          "push end",
          "unknown",
          "null");

  @Override
  public ByteOrder byteOrder() {
    return ByteOrder.LITTLE_ENDIAN;
  }

  @Override
  public List<Integer> cqeSizes() {
    return List.of(Cqe.BYTES);
  }

  @Override
  public void completion(Annotation cqe) {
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

  @Override
  public void send(Annotation wqe, Hints hints) {
    int type = (int) wqe.read(Wqe.TYPE, 1);
    Opcode opcode = Wqe.opcode(type);
    wqe.segment("header");
    wqe.field(Wqe.TYPE, 1, "type", Annotation.hex(type) + (opcode == null ? "" : " " + opcode));
    if (opcode == null) {
      wqe.problem("WQE type " + Annotation.hex(type) + " is not one of a send queue");
      return;
    }
    wqe.fact("opcode", opcode.name());
    long flags =
        wqe.flags(Wqe.FLAGS, 1, "flags", "SIGNALED", "READ_FENCE", "FENCE", "SOLICITED", "INLINE");
    if (opcode.isLocal()) {
      local(wqe, opcode);
      return;
    }
    int slots = Wqe.slots(opcode, (int) wqe.decimal(Wqe.SLOTS, 1, "slots"));
    long length = opcode.isAtomic() ? atomic(wqe, opcode) : transfer(wqe, opcode, hints);
    if (!checkSlots(wqe, slots)) {
      return;
    }
    if ((flags & Wqe.INLINE) == 0) {
      if (sges(wqe, slots) != length) {
        wqe.problem("the SGEs do not add up to the length, " + length);
      }
    } else if (Wqe.HEADER_SLOTS + Wqe.slotsFor(length) > slots) {
      wqe.problem(length + " inline bytes do not fit in " + slots + " slots");
    } else {
      wqe.segment("inline");
      wqe.field(Wqe.HEADER_BYTES, (int) length, "payload", length + " bytes");
    }
  }

  private static long transfer(Annotation wqe, Opcode opcode, Hints hints) {
    if (opcode.hasImmediate() || opcode == Opcode.SEND_WITH_INV) {
      wqe.hex(Wqe.IMMEDIATE_OR_KEY, 4, opcode.hasImmediate() ? "immediate" : "key to invalidate");
    }
    long length = wqe.decimal(Wqe.LENGTH, 4, "length");
    if (!opcode.isSend()) {
      wqe.hex(Wqe.REMOTE_ADDRESS, 8, "remote address");
      wqe.hex(Wqe.RKEY, 4, "rkey");
    } else if (hints.qpType().isDatagram()) {
      wqe.hex(Wqe.QKEY, 4, "Q_Key");
      wqe.decimal(Wqe.DESTINATION_QPN, 4, "destination QPN");
      wqe.decimal(Wqe.ADDRESS_ID, 4, "address id");
    }
    return length;
  }

  private static long atomic(Annotation wqe, Opcode opcode) {
    boolean swaps = opcode == Opcode.ATOMIC_CMP_AND_SWP;
    wqe.hex(Wqe.IMMEDIATE_OR_KEY, 4, "rkey");
    wqe.hex(Wqe.ATOMIC_ADDRESS, 8, "remote address");
    wqe.hex(Wqe.ATOMIC_OPERAND, 8, swaps ? "swap" : "addend");
    if (swaps) {
      wqe.hex(Wqe.ATOMIC_COMPARE, 8, "compare");
    }
    return Long.BYTES;
  }

  private static void local(Annotation wqe, Opcode opcode) {
    if (opcode == Opcode.LOCAL_INV) {
      wqe.hex(Wqe.IMMEDIATE_OR_KEY, 4, "key to invalidate");
      return;
    }
    wqe.flags(
        FastRegister.ACCESS,
        1,
        "access",
        "LOCAL_WRITE",
        "REMOTE_READ",
        "REMOTE_WRITE",
        "REMOTE_ATOMIC",
        "MW_BIND");
    if (opcode == Opcode.BIND_MW) {
      wqe.hex(8, 4, "region's lkey");
      wqe.hex(12, 4, "window's key");
      wqe.hex(16, 8, "address");
      wqe.decimal(24, FastRegister.LENGTH_BYTES, "length");
      return;
    }
    wqe.decimal(FastRegister.PAGE_SHIFT, 1, "log2 of page size");
    wqe.hex(Wqe.IMMEDIATE_OR_KEY, 4, "key");
    wqe.decimal(FastRegister.LENGTH, FastRegister.LENGTH_BYTES, "length");
    wqe.hex(FastRegister.LEVELS, 1, "levels, log2 of table size");
    wqe.hex(FastRegister.PAGE_LIST, 8, "page list");
    wqe.hex(FastRegister.START, 8, "start address");
  }

  @Override
  public void receive(Annotation wqe, Hints hints) {
    wqe.segment("header");
    if (wqe.hex(Wqe.TYPE, 1, "type") != Wqe.RECEIVE_TYPE) {
      wqe.problem("a receive WQE starts with 0x80");
    }
    int slots = (int) wqe.decimal(Wqe.SLOTS, 1, "slots");
    wqe.decimal(Wqe.RECEIVE_TAG, 4, "tag");
    if (checkSlots(wqe, slots)) {
      sges(wqe, slots);
    }
  }

  private static boolean checkSlots(Annotation wqe, int slots) {
    boolean possible = slots >= Wqe.HEADER_SLOTS && slots <= Wqe.MAX_SLOTS;
    if (!possible) {
      wqe.problem("a WQE has 2 to 15 slots, not " + slots);
    }
    return possible;
  }

  private static long sges(Annotation wqe, int slots) {
    long total = 0;
    for (int slot = Wqe.HEADER_SLOTS; slot < slots; slot++) {
      int at = slot * Wqe.SLOT_BYTES;
      wqe.segment("SGE " + (slot - Wqe.HEADER_SLOTS));
      wqe.hex(at, 8, "address");
      wqe.hex(at + Wqe.SGE_LKEY, 4, "lkey");
      total += wqe.decimal(at + Wqe.SGE_LENGTH, 4, "length");
    }
    return total;
  }

  @Override
  public void store(Annotation store, int offset) {
    if (store.lengthBytes() != Long.BYTES) {
      store.note("A copy of the WQE, in push buffer " + offset / Doorbell.PUSH_BUFFER_BYTES + ".");
      return;
    }
    long doorbell = store.read(0, Long.BYTES);
    int type = Doorbell.type(doorbell);
    store.decimal(0, 3, type == Doorbell.ARM_SRQ ? "limit" : "index");
    if (type == Doorbell.PUSH_START || type == Doorbell.PUSH_END) {
      store.field(3, 1, "push page", String.valueOf(Doorbell.pushPage(doorbell)));
    } else {
      store.field(3, 1, "epoch", String.valueOf(Doorbell.epoch(doorbell)));
    }
    store.field(4, 3, "queue number", String.valueOf(Doorbell.number(doorbell)));
    store.field(7, 1, "type", DOORBELL_TYPES.get(type));
  }
}

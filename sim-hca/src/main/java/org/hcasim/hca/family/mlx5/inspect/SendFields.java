package org.hcasim.hca.family.mlx5.inspect;

import static org.hcasim.hca.family.mlx5.layout.Control.SEGMENT_BYTES;

import org.hcasim.hca.family.mlx5.layout.Control;
import org.hcasim.hca.family.mlx5.layout.DataSegment;
import org.hcasim.hca.family.mlx5.layout.Datagram;
import org.hcasim.hca.family.mlx5.layout.Ethernet;
import org.hcasim.hca.family.mlx5.layout.WqeOpcode;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpType;

/** The fields of a send WQE, segment by segment. */
final class SendFields {
  private final Annotation wqe;
  private final int size;
  private int at = SEGMENT_BYTES;

  SendFields(Annotation wqe) {
    this.wqe = wqe;
    this.size = Control.wqeBytes(wqe.read(0, Long.BYTES));
  }

  static String opcodeName(int code) {
    WqeOpcode opcode = WqeOpcode.withCode(code);
    return opcode == null ? Annotation.hex(code) : opcode.name();
  }

  /** The first word of a control segment. */
  static void header(Annotation bytes) {
    long header = bytes.read(0, Long.BYTES);
    bytes.decimal(1, 2, "WQE counter");
    bytes.field(3, 1, "opcode", opcodeName(Control.opcode(header)));
    bytes.hex(4, 3, "QPN");
    bytes.field(7, 1, "size", bytes.read(7, 1) + " DS, " + Control.wqeBytes(header) + " bytes");
  }

  static void pointer(Annotation bytes, int at, String name) {
    bytes.segment(name);
    bytes.field(
        at, 4, "length", String.valueOf(DataSegment.lengthBytes(bytes.read(at, Long.BYTES))));
    bytes.hex(at + DataSegment.KEY, 4, "lkey");
    bytes.hex(at + DataSegment.ADDRESS, 8, "address");
  }

  void annotate(QpType type) {
    long header = wqe.read(0, Long.BYTES);
    WqeOpcode opcode = WqeOpcode.withCode(Control.opcode(header));
    wqe.segment("control");
    header(wqe);
    wqe.hex(Control.SIGNATURE, 1, "signature");
    flags();
    wqe.fact("opcode", opcodeName(Control.opcode(header)));
    wqe.fact("qpn", Control.qpn(header));
    wqe.fact("wqe_counter", Control.counter(header));
    if (opcode == null) {
      wqe.problem("opcode " + Annotation.hex(Control.opcode(header)) + " is unknown");
    } else if (size == 0 || size > Control.MAX_WQE_BYTES) {
      wqe.problem("a WQE cannot be " + size + " bytes long");
    } else if (opcode == WqeOpcode.UMR) {
      UmrFields.annotate(wqe, size);
    } else if (opcode == WqeOpcode.SET_PSV) {
      UmrFields.annotatePsv(wqe);
    } else if (opcode != WqeOpcode.NOP) {
      transfer(opcode, opcode == WqeOpcode.LSO ? QpType.UD : type);
    }
  }

  private void flags() {
    int flags = (int) wqe.read(Control.FLAGS, 1);
    String fence =
        switch (flags & Control.FENCE_MASK) {
          case 0 -> "";
          case Control.SMALL_FENCE -> " SMALL_FENCE";
          case Control.FENCE -> " FENCE";
          case Control.STRONG_ORDER -> " STRONG_ORDER";
          case Control.BOTH_FENCES -> " SMALL_FENCE FENCE";
          default -> " (unknown fence)";
        };
    String completion =
        switch (flags & Control.COMPLETION_AND_EVENT) {
          case Control.COMPLETION -> " SIGNALED";
          case Control.COMPLETION_AND_EVENT -> " SIGNALED EVENT";
          default -> "";
        };
    String solicited = (flags & Control.SOLICITED) == 0 ? "" : " SOLICITED";
    wqe.field(Control.FLAGS, 1, "flags", Annotation.hex(flags) + completion + solicited + fence);
  }

  private void transfer(WqeOpcode opcode, QpType type) {
    Opcode verb = opcode.verb();
    if (verb.hasImmediate() || verb == Opcode.SEND_WITH_INV) {
      wqe.hex(Control.IMMEDIATE, 4, verb.hasImmediate() ? "immediate" : "key to invalidate");
    }
    if (type == QpType.XRC_SEND) {
      wqe.segment("XRC");
      wqe.hex(at, 4, "remote SRQ");
      at += SEGMENT_BYTES;
    } else if (type.isDatagram()) {
      datagram();
    }
    if (!opcode.isLegalOn(type)) {
      wqe.note(opcode + " is not allowed on a QP of type " + type + ".");
    } else if (opcode.hasRemoteAddress()) {
      remoteOperands(opcode);
    }
    for (int index = 0; at < size && wqe.problems().isEmpty(); index++) {
      data(index);
    }
    if (at > size) {
      wqe.problem("its segments take more than the " + size + " bytes that it claims");
    }
  }

  private void datagram() {
    wqe.segment("datagram");
    wqe.hex(at + Datagram.QKEY, 4, "Q_Key");
    wqe.hex(at + Datagram.QPN + 1, 3, "remote QPN");
    wqe.hex(at + Datagram.RATE_AND_LEVEL, 1, "rate and SL");
    wqe.decimal(at + Datagram.PATH_BITS, 1, "source path bits");
    wqe.decimal(at + Datagram.DLID, 2, "DLID, or UDP source port");
    wqe.hex(at + Datagram.MAC, 6, "MAC");
    wqe.decimal(at + Datagram.TRAFFIC_CLASS, 1, "traffic class");
    wqe.decimal(at + Datagram.HOP_LIMIT, 1, "hop limit");
    wqe.hex(at + Datagram.FLOW, 4, "GRH, GID index, flow label");
    wqe.hex(at + Datagram.DGID, 8, "DGID prefix");
    wqe.hex(at + Datagram.DGID + 8, 8, "DGID interface");
    at += Datagram.BYTES;
    // No data segment is all zeros, so this is the padding before an Ethernet segment.
    if (at + Ethernet.PAD_BYTES < size && wqe.read(at, 8) == 0 && wqe.read(at + 8, 8) == 0) {
      at += Ethernet.PAD_BYTES;
      wqe.segment("Ethernet");
      wqe.flags(at + Ethernet.CHECKSUMS, 1, "checksums", "", "", "", "", "", "", "L3", "L4");
      wqe.decimal(at + Ethernet.MSS, 2, "MSS");
      int headerBytes = (int) wqe.decimal(at + Ethernet.HEADER_LENGTH, 2, "header length");
      if (headerBytes > 0) {
        wqe.field(at + Ethernet.HEADER, headerBytes, "header", headerBytes + " bytes");
      }
      at += Ethernet.bytes(headerBytes);
    }
  }

  private void remoteOperands(WqeOpcode opcode) {
    wqe.segment("remote address");
    wqe.hex(at, 8, "address");
    wqe.hex(at + 8, 4, "rkey");
    at += SEGMENT_BYTES;
    if (opcode.verb().isAtomic()) {
      wqe.segment("atomic");
      if (opcode == WqeOpcode.ATOMIC_CMP_AND_SWP) {
        wqe.hex(at, 8, "swap");
        wqe.hex(at + 8, 8, "compare");
      } else {
        wqe.hex(at, 8, "add");
      }
      at += SEGMENT_BYTES;
    }
  }

  private void data(int index) {
    int word = (int) wqe.read(at, 4);
    if ((word & DataSegment.INLINE) == 0) {
      pointer(wqe, at, "data " + index);
      at += SEGMENT_BYTES;
      return;
    }
    int length = word & ~DataSegment.INLINE;
    wqe.segment("inline");
    wqe.field(at, 4, "length", String.valueOf(length));
    if (length > 0) {
      wqe.field(at + DataSegment.INLINE_HEADER_BYTES, length, "payload", length + " bytes");
    }
    at +=
        (int)
            Bytes.roundUp(DataSegment.INLINE_HEADER_BYTES + Math.min(length, size), SEGMENT_BYTES);
  }
}

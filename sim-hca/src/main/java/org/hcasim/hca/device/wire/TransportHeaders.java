package org.hcasim.hca.device.wire;

import java.nio.ByteBuffer;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.Opcode;

/** The bytes of a packet from its BTH to the end of its padded payload. Only captures need them. */
public final class TransportHeaders {
  static final int BTH_BYTES = 12;

  private static final int SOLICITED = 0x80;

  /** Set on a QP that has no alternate path to migrate to. */
  private static final int MIGRATED = 0x40;

  private static final int BECN = 0x40 << 24;
  private static final int ACK_REQUESTED = 0x80 << 24;

  private TransportHeaders() {}

  /** Extension bytes beyond the opcode's standard headers are zeros, as is a CNP's whole body. */
  public static byte[] encode(RdmaPacket packet, Layer layer) {
    boolean hasGrh = layer == Layer.IB && Grh.isIn(packet, layer);
    int headerBytes = BTH_BYTES + packet.extensionBytes - (hasGrh ? Grh.BYTES : 0);
    int padBytes = -packet.payloadBytes & 3;
    ByteBuffer out = ByteBuffer.allocate(headerBytes + packet.payloadBytes + padBytes);
    boolean cnp = packet.operation() == BthOperation.CNP;
    out.put((byte) packet.bthOpcode())
        .put((byte) ((packet.solicited ? SOLICITED : 0) | (cnp ? 0 : MIGRATED) | padBytes << 4))
        .putShort((short) RdmaPacket.PKEY)
        .putInt((cnp ? BECN : 0) | packet.destinationQpn)
        .putInt((packet.ackRequested ? ACK_REQUESTED : 0) | (packet.psn & Psn.MASK));
    if (packet.isRequest()) {
      putRequestHeaders(packet, out);
    } else if (!cnp && packet.operation().headerBytes > 0) {
      out.putInt(packet.aeth);
    }
    byte[] data = packet.data();
    out.position(headerBytes);
    if (data != null && packet.operation() == BthOperation.ATOMIC_ACKNOWLEDGE) {
      out.putLong(Bytes.getLongLe(data, 0));
    } else if (data != null) {
      out.put(data, 0, packet.payloadBytes);
    }
    return out.array();
  }

  private static void putRequestHeaders(RdmaPacket packet, ByteBuffer out) {
    RdmaPacket.RareHeaders rare = packet.rare();
    if (packet.service() == BthService.UD) {
      out.putInt(rare.qkey).putInt(rare.sourceQpn);
    } else if (packet.service() == BthService.XRC) {
      out.putInt(rare.srqn);
    }
    Opcode verb = packet.verb();
    if (verb.isAtomic()) {
      boolean swaps = verb == Opcode.ATOMIC_CMP_AND_SWP;
      out.putLong(packet.remoteAddress).putInt(packet.rkey);
      out.putLong(swaps ? rare.swap : rare.compareAdd).putLong(swaps ? rare.compareAdd : 0);
      return;
    }
    boolean hasImmediateOrKey =
        verb == Opcode.SEND_WITH_IMM
            || verb == Opcode.SEND_WITH_INV
            || verb == Opcode.RDMA_WRITE_WITH_IMM;
    if (packet.operation().headerBytes > (hasImmediateOrKey ? Integer.BYTES : 0)) {
      out.putLong(packet.remoteAddress).putInt(packet.rkey).putInt(packet.dmaLength);
    }
    if (hasImmediateOrKey) {
      out.putInt(rare.immediate);
    }
  }
}

package org.hcasim.hca.device.frame;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import org.hcasim.core.Time;
import org.hcasim.fabric.config.FabricConfig;
import org.hcasim.fabric.link.Link;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.device.format.Lid;
import org.hcasim.hca.device.wire.Grh;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.device.wire.TransportHeaders;

/** InfiniBand packets from the LRH to the VCRC, each in an ERF record, which Wireshark reads. */
final class InfiniBandFrames implements FrameFormat {
  private static final int ERF_HEADER_BYTES = 16;
  private static final byte ERF_INFINIBAND = 21;
  private static final byte ERF_VARYING_LENGTH = 4;

  static final int LRH_BYTES = 8;
  private static final int VCRC_BYTES = 2;
  private static final int NEXT_IS_BTH = 2;
  private static final int NEXT_IS_GRH = 3;

  /** The VCRC's polynomial, 0x100b, with its bits in the order in which they are sent. */
  private static final int VCRC_POLYNOMIAL = 0xd008;

  private final FabricConfig config;
  private final boolean alwaysGlobal;

  InfiniBandFrames(FabricConfig config) {
    this.config = config;
    alwaysGlobal = config.given().extraHeaderBytes() == Grh.BYTES;
  }

  @Override
  public int linkType() {
    return 197;
  }

  @Override
  public int extraHeaderBytes() {
    return alwaysGlobal ? Grh.BYTES : 0;
  }

  @Override
  public byte[] frame(Packet packet, long timePs) {
    byte[] wire = onTheWire((RdmaPacket) packet);
    long nsInSecond = timePs % Time.S / Time.NS;
    // Seconds, with 32 binary places.
    long time = ((timePs / Time.S) << 32) + Math.round(Math.scalb((double) nsInSecond, 32) / 1e9);
    return ByteBuffer.allocate(ERF_HEADER_BYTES + wire.length)
        .putLong(Long.reverseBytes(time))
        .put(ERF_INFINIBAND)
        .put(ERF_VARYING_LENGTH)
        .putShort((short) (ERF_HEADER_BYTES + wire.length))
        .putInt(wire.length)
        .put(wire)
        .array();
  }

  private byte[] onTheWire(RdmaPacket packet) {
    byte[] transport = TransportHeaders.encode(packet, Layer.IB);
    byte[] grh = grh(packet, transport.length + Icrc.BYTES);
    int bytesToIcrc = LRH_BYTES + grh.length + transport.length + Icrc.BYTES;
    byte[] lrh =
        ByteBuffer.allocate(LRH_BYTES)
            .put((byte) (config.laneOfServiceLevel().get(packet.serviceLevel) << 4))
            .put((byte) (packet.serviceLevel << 4 | (grh.length > 0 ? NEXT_IS_GRH : NEXT_IS_BTH)))
            .putShort((short) Lid.of(packet.destination))
            .putShort((short) (bytesToIcrc / 4))
            .putShort((short) Lid.of(packet.source))
            .array();
    ByteBuffer frame =
        ByteBuffer.allocate(bytesToIcrc + VCRC_BYTES).put(lrh).put(grh).put(transport);
    if (grh.length > 0) {
      frame.putInt(Icrc.of(transport, Icrc.maskedLrh(), Icrc.maskedGrh(grh)));
    } else {
      // Within a subnet only the lane may change.
      lrh[0] |= (byte) 0xf0;
      frame.putInt(Icrc.of(transport, lrh));
    }
    return frame.putShort(vcrc(frame.array(), bytesToIcrc)).array();
  }

  @Override
  public byte[] pauseFrame(Link sentOn, int lane, boolean pause) {
    throw new IllegalStateException("InfiniBand has no pause frames");
  }

  private byte[] grh(RdmaPacket packet, int transportBytes) {
    if (Grh.isIn(packet, Layer.IB)) {
      return requireNonNull(Grh.bytesOf(packet, Layer.IB));
    }
    return alwaysGlobal ? Grh.withinSubnet(packet, transportBytes) : new byte[0];
  }

  private static short vcrc(byte[] bytes, int length) {
    int crc = 0xffff;
    for (int at = 0; at < length; at++) {
      crc ^= bytes[at] & 0xff;
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        crc = crc >>> 1 ^ (-(crc & 1) & VCRC_POLYNOMIAL);
      }
    }
    return Short.reverseBytes((short) ~crc);
  }
}

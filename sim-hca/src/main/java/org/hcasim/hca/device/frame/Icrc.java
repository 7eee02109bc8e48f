package org.hcasim.hca.device.frame;

import java.util.Arrays;
import java.util.zip.CRC32;

/** The invariant CRC, which counts every field that a switch or router may change as all ones. */
final class Icrc {
  static final int BYTES = 4;

  private static final int BTH_CONGESTION_BYTE = 4;

  private Icrc() {}

  /** Eight bytes of ones stand for the LRH of a packet that has a GRH or an IP header. */
  static byte[] maskedLrh() {
    byte[] lrh = new byte[InfiniBandFrames.LRH_BYTES];
    Arrays.fill(lrh, (byte) 0xff);
    return lrh;
  }

  /** A GRH or IPv6 header without its traffic class, flow label and hop limit. */
  static byte[] maskedGrh(byte[] grh) {
    byte[] masked = masked(grh, 1, 2, 3, 7);
    masked[0] |= 0x0f;
    return masked;
  }

  static byte[] masked(byte[] header, int... variantBytes) {
    byte[] masked = header.clone();
    for (int at : variantBytes) {
      masked[at] = (byte) 0xff;
    }
    return masked;
  }

  /** The value to write big-endian after the transport's bytes, which follow these headers. */
  static int of(byte[] transport, byte[]... maskedHeaders) {
    CRC32 crc = new CRC32();
    for (byte[] header : maskedHeaders) {
      crc.update(header);
    }
    crc.update(masked(transport, BTH_CONGESTION_BYTE));
    return Integer.reverseBytes((int) crc.getValue());
  }
}

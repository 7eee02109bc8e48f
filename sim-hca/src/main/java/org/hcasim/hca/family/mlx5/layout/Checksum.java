package org.hcasim.hca.family.mlx5.layout;

import org.hcasim.hca.host.Bytes;

/** The one-byte signature of WQEs and CQEs, chosen so that all their bytes XOR to 0xff. */
public final class Checksum {
  private Checksum() {}

  /**
   * The signature of whole 8-byte words, and of the bytes of {@code extra}; 0 if already signed.
   */
  public static int of(byte[] bytes, int lengthBytes, long extra) {
    long sum = extra;
    for (int at = 0; at < lengthBytes; at += Long.BYTES) {
      sum ^= Bytes.getLong(bytes, at);
    }
    sum ^= sum >>> 32;
    sum ^= sum >>> 16;
    sum ^= sum >>> 8;
    return ~(int) sum & 0xff;
  }
}

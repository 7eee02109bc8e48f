package org.hcasim.hca.family.mlx5.layout;

import org.hcasim.hca.host.Bytes;

/**
 * The segment that carries offload settings. A UD QP with LSO has it in each WQE, after one segment
 * of zeros.
 *
 * <pre>
 *  4 checksum flags | 6-7 MSS | 12-13 header length | 14... header, padded to a whole segment
 * </pre>
 */
public final class Ethernet {
  public static final int PAD_BYTES = 16;
  public static final int CHECKSUMS = 4;
  public static final int MSS = 6;
  public static final int HEADER_LENGTH = 12;
  public static final int HEADER = 14;
  public static final int L3_AND_L4 = 0xc0;

  private Ethernet() {}

  public static int bytes(int headerBytes) {
    return (int) Bytes.roundUp(HEADER + headerBytes, Control.SEGMENT_BYTES);
  }
}

package org.hcasim.fabric.link;

import org.hcasim.fabric.spec.Layer;

/**
 * What a link layer adds to a packet.
 *
 * @param fixedBytes headers up to the BTH, and checksums
 * @param gapBytes preamble and gap between frames, which take time on the wire but no buffer
 */
public record Framing(int fixedBytes, int minimumFrameBytes, int gapBytes) {
  static final int CREDIT_BLOCK_BYTES = 64;

  /** RETH and immediate data: the most that goes with a full payload. */
  private static final int LARGEST_EXTENSION_BYTES = 20;

  public static Framing of(Layer layer, int extraHeaderBytes) {
    return switch (layer) {
      case IB -> new Framing(26 + extraHeaderBytes, 0, 0);
      case ROCE -> new Framing(62 + extraHeaderBytes, 64, 20);
    };
  }

  int frameBytes(int extensionBytes, int payloadBytes) {
    return Math.max(minimumFrameBytes, fixedBytes + extensionBytes + ((payloadBytes + 3) & ~3));
  }

  /** What a packet takes of the wire, with the gap after it. */
  public int wireBytes(Packet packet) {
    return frameBytes(packet.extensionBytes, packet.payloadBytes) + gapBytes;
  }

  public int largestFrameBytes(int mtuBytes) {
    return frameBytes(LARGEST_EXTENSION_BYTES, mtuBytes);
  }

  /** The smallest buffer that takes one full frame, in whole credit blocks. */
  public long leastBufferBytes(int mtuBytes) {
    return (long) creditBlocks(largestFrameBytes(mtuBytes)) * CREDIT_BLOCK_BYTES;
  }

  static int creditBlocks(int frameBytes) {
    return (frameBytes + CREDIT_BLOCK_BYTES - 1) / CREDIT_BLOCK_BYTES;
  }
}

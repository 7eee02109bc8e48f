package org.hcasim.fabric;

/**
 * What a layer adds to a packet.
 *
 * @param fixedBytes headers up to the BTH, and checksums
 * @param gapBytes what occupies the wire between frames, but no buffer
 */
record Framing(int fixedBytes, int minimumFrameBytes, int gapBytes) {
  /** RETH and immediate data: the most that goes with a full payload. */
  private static final int LARGEST_EXTENSION_BYTES = 20;

  static Framing of(Layer layer, int extraHeaderBytes) {
    return switch (layer) {
      case IB -> new Framing(26 + extraHeaderBytes, 0, 0);
      case ROCE -> new Framing(62 + extraHeaderBytes, 64, 20);
    };
  }

  int frameBytes(int extensionBytes, int payloadBytes) {
    return Math.max(minimumFrameBytes, fixedBytes + extensionBytes + ((payloadBytes + 3) & ~3));
  }

  int largestFrameBytes(int mtuBytes) {
    return frameBytes(LARGEST_EXTENSION_BYTES, mtuBytes);
  }
}

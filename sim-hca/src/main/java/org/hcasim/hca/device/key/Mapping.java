package org.hcasim.hca.device.key;

import org.jspecify.annotations.Nullable;

/** Where the bytes of a key lie. Offsets count from the key's start, and are within its bounds. */
public interface Mapping {
  /** False only if the range is certain to read as zeros, so that nothing need be copied. */
  boolean holdsData(long offset, int lengthBytes);

  /** The address in the host of the byte at this offset, which decides the way of its DMA. */
  long addressOf(long offset);

  /** The bytes that a range has in memory. These are what the bus carries. */
  default int memoryBytesOf(long offset, int lengthBytes) {
    return lengthBytes;
  }

  /** The blocks of a range whose protection information the adapter checks or makes. */
  default long protectedBlocksIn(long offset, int lengthBytes) {
    return 0;
  }

  void gather(long offset, byte[] into, int at, int lengthBytes);

  /**
   * Passes the bytes, or zeros if null, to {@code target} in pieces that are contiguous in memory.
   */
  void scatter(long offset, byte @Nullable [] bytes, int from, int lengthBytes, DmaTarget target);
}

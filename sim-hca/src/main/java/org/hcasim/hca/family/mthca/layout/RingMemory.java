package org.hcasim.hca.family.mthca.layout;

import org.hcasim.hca.host.HostMemory;

/**
 * The memory of a queue. It is registered at address 0, so links, doorbells and CQEs identify a WQE
 * by its offset. No WQE or CQE crosses a page boundary.
 */
public final class RingMemory {
  public static final int PAGE_BYTES = 4096;

  private static final int PAGE_SHIFT = 12;
  private static final int ONE_BLOCK_SHIFT = 30;

  private final long[] blocks;
  private final int blockShift;
  private final int lengthBytes;

  private RingMemory(long[] blocks, int blockShift, int lengthBytes) {
    this.blocks = blocks;
    this.blockShift = blockShift;
    this.lengthBytes = lengthBytes;
  }

  public static RingMemory direct(long address, int lengthBytes) {
    return new RingMemory(new long[] {address}, ONE_BLOCK_SHIFT, lengthBytes);
  }

  public static RingMemory pageList(long[] pages, int lengthBytes) {
    return new RingMemory(pages.clone(), PAGE_SHIFT, lengthBytes);
  }

  public static int pagesFor(int lengthBytes) {
    return (lengthBytes + PAGE_BYTES - 1) / PAGE_BYTES;
  }

  public int lengthBytes() {
    return lengthBytes;
  }

  public boolean holds(int offset, int bytes) {
    return offset >= 0 && offset < lengthBytes && bytes <= contiguousBytes(offset);
  }

  public long address(int offset) {
    return blocks[offset >>> blockShift] + withinBlock(offset);
  }

  /** How much of the buffer follows this offset without a break in memory. */
  public int contiguousBytes(int offset) {
    return Math.min(lengthBytes - offset, (1 << blockShift) - withinBlock(offset));
  }

  public void free(HostMemory memory) {
    for (int at = 0; at < lengthBytes; at += contiguousBytes(at)) {
      memory.freeQueue(address(at), contiguousBytes(at));
    }
  }

  private int withinBlock(int offset) {
    return offset & ((1 << blockShift) - 1);
  }
}

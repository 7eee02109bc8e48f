package org.hcasim.hca.host;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the chunks of a sparse memory. Low addresses, where queues lie, need no hashing. */
final class PageTable {
  static final int CHUNK_SHIFT = 10;
  static final int CHUNK_BYTES = 1 << CHUNK_SHIFT;
  static final int WATCH_SHIFT = 12;
  static final long DENSE_LIMIT = 1L << 38;
  private static final int LEAF_SHIFT = 17;
  private static final byte[] ZEROS = new byte[CHUNK_BYTES];

  /** The chunks and watchers of 128 KiB of addresses. */
  static final class Leaf {
    private final long number;
    private final byte[] @Nullable [] chunks = new byte[1 << (LEAF_SHIFT - CHUNK_SHIFT)][];
    private final @Nullable Runnable[] watchers = new Runnable[1 << (LEAF_SHIFT - WATCH_SHIFT)];

    private Leaf(long number) {
      this.number = number;
    }
  }

  private @Nullable Leaf[] dense = new Leaf[4];
  private @Nullable Leaf[] hashed = new Leaf[4];
  private int hashedCount;

  // The chunk that was written last: the words of a WQE are written one after another.
  private long latestChunkNumber = -1;
  private byte[] latestChunk = new byte[0];

  @SuppressWarnings("NullAway") // NullAway does not read the annotation on a nested array's
  // elements.
  byte @Nullable [] chunk(long address) {
    Leaf leaf = leaf(address);
    return leaf == null ? null : leaf.chunks[chunkIndex(address)];
  }

  /** The chunk that holds this address, which is created if need be. */
  byte[] writable(long address) {
    if (address >>> CHUNK_SHIFT != latestChunkNumber) {
      byte[] chunk = chunk(address);
      latestChunk = chunk != null ? chunk : createChunk(address);
      latestChunkNumber = address >>> CHUNK_SHIFT;
    }
    return latestChunk;
  }

  @SuppressWarnings("NullAway")
  private byte[] createChunk(long address) {
    byte[] chunk = new byte[CHUNK_BYTES];
    createLeaf(address).chunks[chunkIndex(address)] = chunk;
    return chunk;
  }

  /** Drops the chunk at this address if it holds only zeros, which is how a missing one reads. */
  @SuppressWarnings("NullAway")
  void dropIfZero(long address) {
    byte[] chunk = chunk(address);
    if (chunk != null && Arrays.equals(chunk, ZEROS)) {
      leaf(address).chunks[chunkIndex(address)] = null;
      latestChunkNumber = -1;
      dropLeafIfEmpty(address);
    }
  }

  void dropWatcher(long address) {
    Leaf leaf = leaf(address);
    if (leaf != null && leaf.watchers[watchIndex(address)] != null) {
      leaf.watchers[watchIndex(address)] = null;
      dropLeafIfEmpty(address);
    }
  }

  /** A hashed leaf stays, since the search for another may pass through its slot. */
  private void dropLeafIfEmpty(long address) {
    Leaf leaf = leaf(address);
    if (leaf != null
        && leaf.number < dense.length
        && Arrays.stream(leaf.chunks).allMatch(Objects::isNull)
        && Arrays.stream(leaf.watchers).allMatch(Objects::isNull)) {
      dense[(int) leaf.number] = null;
    }
  }

  long storedBytes() {
    return CHUNK_BYTES
        * Stream.concat(Arrays.stream(dense), Arrays.stream(hashed))
            .filter(Objects::nonNull)
            .flatMap(leaf -> Arrays.stream(leaf.chunks))
            .filter(Objects::nonNull)
            .count();
  }

  @Nullable Runnable watcher(long address) {
    Leaf leaf = leaf(address);
    return leaf == null ? null : leaf.watchers[watchIndex(address)];
  }

  void setWatcher(long address, Runnable watcher) {
    createLeaf(address).watchers[watchIndex(address)] = watcher;
  }

  /** False only if nothing in this range, of at most a leaf's size, is written or watched. */
  boolean mayHold(long address, int lengthBytes) {
    if (hashedCount == 0 && address >= DENSE_LIMIT) {
      return false;
    }
    return leaf(address) != null || leaf(address + lengthBytes - 1) != null;
  }

  private @Nullable Leaf leaf(long address) {
    long number = address >>> LEAF_SHIFT;
    if (number < dense.length) {
      return dense[(int) number];
    }
    return hashedCount == 0 ? null : hashed[probe(number)];
  }

  private Leaf createLeaf(long address) {
    Leaf leaf = leaf(address);
    if (leaf != null) {
      return leaf;
    }
    leaf = new Leaf(address >>> LEAF_SHIFT);
    if (leaf.number < DENSE_LIMIT >>> LEAF_SHIFT) {
      if (leaf.number >= dense.length) {
        dense = Arrays.copyOf(dense, 2 * Integer.highestOneBit((int) leaf.number));
      }
      dense[(int) leaf.number] = leaf;
      return leaf;
    }
    if (2 * ++hashedCount > hashed.length) {
      @Nullable Leaf[] old = hashed;
      hashed = new Leaf[2 * old.length];
      for (Leaf moved : old) {
        if (moved != null) {
          hashed[probe(moved.number)] = moved;
        }
      }
    }
    hashed[probe(leaf.number)] = leaf;
    return leaf;
  }

  /** Returns the hash slot that holds this leaf, or the empty slot where it would go. */
  private int probe(long number) {
    int slot = (int) ((number * 0x9e37_79b9_7f4a_7c15L) >>> 32) & (hashed.length - 1);
    for (Leaf leaf = hashed[slot]; leaf != null && leaf.number != number; leaf = hashed[slot]) {
      slot = (slot + 1) & (hashed.length - 1);
    }
    return slot;
  }

  private static int chunkIndex(long address) {
    return ((int) address & ((1 << LEAF_SHIFT) - 1)) >>> CHUNK_SHIFT;
  }

  private static int watchIndex(long address) {
    return ((int) address & ((1 << LEAF_SHIFT) - 1)) >>> WATCH_SHIFT;
  }
}

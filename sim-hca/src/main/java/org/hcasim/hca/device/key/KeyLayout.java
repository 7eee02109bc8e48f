package org.hcasim.hca.device.key;

/**
 * How a family splits a key into a table index and a tag that changes with each use.
 *
 * @param indexShift 0 where the tag is above the index, else the width of the tag below it
 */
public record KeyLayout(int indexShift, int indexBits) {
  /** A 24-bit index above an 8-bit tag. */
  public static final KeyLayout TAG_IN_LOW_BYTE = new KeyLayout(8, 24);

  public int index(int key) {
    return (key >>> indexShift) & ((1 << indexBits) - 1);
  }

  int firstKey(int index) {
    return index << indexShift;
  }

  public int nextKey(int key) {
    int tagMask = (1 << indexShift) - 1;
    return indexShift == 0 ? key + (1 << indexBits) : (key & ~tagMask) | ((key + 1) & tagMask);
  }
}

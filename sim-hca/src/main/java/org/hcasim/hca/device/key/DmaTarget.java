package org.hcasim.hca.device.key;

import org.jspecify.annotations.Nullable;

/** Takes the adapter's writes to host memory, by bus address. */
public interface DmaTarget {
  /** Writes these bytes, or zeros if {@code bytes} is null. */
  void write(long address, byte @Nullable [] bytes, int from, int lengthBytes);
}

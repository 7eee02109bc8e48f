package org.hcasim.hca.verbs;

/** A host's memory as a program sees it. It reads as zeros until written, and access is free. */
public interface Memory {
  /** Returns the address of a new page-aligned buffer. It takes no room until written. */
  long allocate(long lengthBytes);

  void read(long address, byte[] into, int offset, int lengthBytes);

  void write(long address, byte[] from, int offset, int lengthBytes);

  /** The little-endian word at this address, as atomics see it. */
  long readLongLe(long address);

  void writeLongLe(long address, long value);
}

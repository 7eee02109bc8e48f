package org.hcasim.hca.device.key;

/** A range of bytes in a mapping. */
record Piece(Mapping mapping, long offset, long lengthBytes) {
  /** What is left after the first {@code bytes}. */
  Piece after(long bytes) {
    return new Piece(mapping, offset + bytes, lengthBytes - bytes);
  }
}

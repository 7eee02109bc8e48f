package org.hcasim.hca.verbs;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a BIND_MW, REG_MR or REG_SIG_MR request makes of a key. */
public interface KeyOperation {
  /**
   * Binds a window to part of a region, or unbinds it if the length is 0.
   *
   * @param rkey the window's key until now
   * @param newRkey its key from now on, as {@link Context#nextKey} gives it
   */
  record Bind(
      KeyKind kind,
      int rkey,
      int newRkey,
      int regionLkey,
      long address,
      long lengthBytes,
      int access)
      implements KeyOperation {}

  /** Makes {@code key} name a list of pages of one size; {@code address} falls in the first. */
  record RegisterPages(
      int key, long address, long lengthBytes, int access, int pageBytes, List<Long> pages)
      implements KeyOperation {}

  /** Makes {@code key} name byte ranges of other keys, end to end, from {@code address} on. */
  record RegisterPieces(int key, long address, int access, SgList pieces) implements KeyOperation {}

  /**
   * Makes {@code key} check, strip and insert T10-DIF. The key starts at address 0, and counts the
   * bytes that are on the wire. See {@link Context#checkSignature}.
   *
   * @param buffers the data, then its protection information if memory holds that apart
   * @param memory how the data is protected in memory; null if it is not
   * @param wire the same on the wire
   * @param checkMask the {@code CHECK_} bits of {@link Protection}
   */
  record RegisterSignature(
      int key,
      int access,
      SgList buffers,
      @Nullable Protection memory,
      @Nullable Protection wire,
      int checkMask)
      implements KeyOperation {}
}

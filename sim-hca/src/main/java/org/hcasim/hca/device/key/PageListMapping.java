package org.hcasim.hca.device.key;

import com.google.common.primitives.ImmutableLongArray;
import org.hcasim.hca.host.HostMemory;

/** A key over pages of one size, which starts {@code firstOffset} bytes into the first. */
final class PageListMapping extends PiecewiseMapping {
  private final Mapping memory;
  private final ImmutableLongArray pages;
  private final int pageShift;
  private final long firstOffset;

  PageListMapping(HostMemory memory, ImmutableLongArray pages, int pageShift, long firstOffset) {
    this.memory = new ContiguousMapping(memory, 0);
    this.pages = pages;
    this.pageShift = pageShift;
    this.firstOffset = firstOffset;
  }

  @Override
  Piece locate(long offset) {
    long pageBytes = 1L << pageShift;
    long within = (firstOffset + offset) & (pageBytes - 1);
    long page = pages.get((int) ((firstOffset + offset) >>> pageShift));
    return new Piece(memory, page + within, pageBytes - within);
  }
}

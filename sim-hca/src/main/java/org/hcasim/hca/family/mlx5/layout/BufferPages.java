package org.hcasim.hca.family.mlx5.layout;

import java.util.function.LongUnaryOperator;
import org.hcasim.hca.host.Bytes;

/**
 * How the kernel describes a ring's buffer to the adapter: as the fewest pages of one size that the
 * buffer's alignment and its physically contiguous runs allow.
 */
public record BufferPages(int pageShift, long pages) {
  private static final int BASE_SHIFT = 12;

  /** For a host whose pages have this size and are never physically adjacent. */
  public static BufferPages onHost(long address, long lengthBytes, long hostPageBytes) {
    long framesEach = Math.max(1, hostPageBytes >>> BASE_SHIFT);
    return of(
        address, lengthBytes, page -> (page / framesEach * 2 + 1) * framesEach + page % framesEach);
  }

  /** {@code frameOf} maps the number of a virtual 4 KiB page to that of its physical frame. */
  public static BufferPages of(long address, long lengthBytes, LongUnaryOperator frameOf) {
    long first = address >>> BASE_SHIFT;
    long count = (Bytes.roundUp(address + lengthBytes, 1 << BASE_SHIFT) >>> BASE_SHIFT) - first;
    // The page size must divide each number that is ORed in.
    long multiples = first | Bytes.powerOfTwo(count);
    long runStart = 0;
    for (long i = 0; i < count; i++) {
      long frame = frameOf.applyAsLong(first + i);
      if (i == 0 || frame != frameOf.applyAsLong(first + i - 1) + 1) {
        multiples |= frame | (i - runStart);
        runStart = i;
      }
    }
    int order = Long.numberOfTrailingZeros(multiples);
    return new BufferPages(BASE_SHIFT + order, (count + (1L << order) - 1) >>> order);
  }
}

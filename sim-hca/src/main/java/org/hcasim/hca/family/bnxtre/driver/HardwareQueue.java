package org.hcasim.hca.family.bnxtre.driver;

import com.google.common.primitives.Longs;
import java.util.List;
import org.hcasim.hca.family.bnxtre.layout.BnxtCommands;
import org.hcasim.hca.family.bnxtre.layout.PageList;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.host.HostMemory;

/**
 * A queue's buffer: pages scattered in memory, and the tables from which the adapter finds them.
 */
public final class HardwareQueue {
  private static final int USER_ALIGNMENT = 4096;
  private static final int FIRST_HUGE_PAGE_SHIFT = 21;

  private final long lengthBytes;
  private final int pageShift;
  private final long[] pages;
  private final int listedPages;
  private final PageList list;
  private long[] tables = {};

  /**
   * Allocates a buffer.
   *
   * @param listedBytes the length that the page tables cover, which may exceed the buffer's
   */
  private HardwareQueue(HostMemory memory, long lengthBytes, long listedBytes) {
    int code = PageList.codeFor(memory.pageBytes());
    this.lengthBytes = lengthBytes;
    this.pageShift = PageList.pageShift(code);
    this.listedPages = pagesFor(listedBytes, pageShift);
    this.pages = allocate(memory, Math.max(listedPages, pagesFor(lengthBytes, pageShift)));
    int level = PageList.levelFor(listedPages);
    this.list = new PageList(level == 0 ? pages[0] : writeTables(memory, level), level, code);
  }

  /** A program's buffer, of which the kernel pins and lists {@code pinnedBytes}. */
  static HardwareQueue user(HostMemory memory, long usedBytes, long pinnedBytes) {
    return new HardwareQueue(memory, Bytes.roundUp(usedBytes, USER_ALIGNMENT), pinnedBytes);
  }

  /**
   * A kernel buffer: whole pages for the ring and for the table, whose sizes are each rounded up to
   * a power of two.
   */
  static HardwareQueue kernel(
      HostMemory memory, int depth, int elementBytes, int tableEntries, int tableStride) {
    long pageBytes = 1L << PageList.pageShift(PageList.codeFor(memory.pageBytes()));
    long lengthBytes =
        Bytes.roundUp(Bytes.powerOfTwo(depth) * Bytes.powerOfTwo(elementBytes), pageBytes)
            + Bytes.roundUp(tableEntries * Bytes.powerOfTwo(tableStride), pageBytes);
    return new HardwareQueue(memory, lengthBytes, lengthBytes);
  }

  long address(int offset) {
    return pages[offset >>> pageShift] + (offset & ((1 << pageShift) - 1));
  }

  void free(HostMemory memory) {
    for (long page : pages) {
      memory.freeQueue(page, pageBytes());
    }
    for (long table : tables) {
      memory.freeQueue(table, PageList.TABLE_BYTES);
    }
    if (tables.length > 1) {
      memory.freeQueue(list.root(), PageList.TABLE_BYTES);
    }
  }

  BnxtCommands.Queue forQp(int entries, int stride) {
    return new BnxtCommands.Queue(list.root(), list.qpEncoding(), entries, stride);
  }

  public long lengthBytes() {
    return lengthBytes;
  }

  public int pageBytes() {
    return 1 << pageShift;
  }

  public List<Long> pages() {
    return List.copyOf(Longs.asList(pages));
  }

  public int listedPages() {
    return listedPages;
  }

  public PageList list() {
    return list;
  }

  private static int pagesFor(long bytes, int pageShift) {
    return (int) (Bytes.roundUp(bytes, 1L << pageShift) >>> pageShift);
  }

  private long[] allocate(HostMemory memory, int count) {
    if (pageShift < FIRST_HUGE_PAGE_SHIFT) {
      return memory.allocateScatteredPages(count, pageBytes());
    }
    // The address range reserved for queues is too small for many huge pages.
    long[] huge = new long[count];
    for (int i = count - 1; i >= 0; i--) {
      huge[i] = memory.allocate(pageBytes());
    }
    return huge;
  }

  /** Returns the address of the one table, or of the directory of several. */
  private long writeTables(HostMemory memory, int level) {
    int count = (listedPages + PageList.TABLE_ENTRIES - 1) / PageList.TABLE_ENTRIES;
    tables = memory.allocateScatteredPages(count, PageList.TABLE_BYTES);
    for (int page = 0; page < listedPages; page++) {
      int fromEnd = listedPages - 1 - page;
      int end = fromEnd == 0 ? PageList.LAST : fromEnd == 1 ? PageList.NEXT_TO_LAST : 0;
      memory.writeLongLe(
          tables[page / PageList.TABLE_ENTRIES]
              + (long) (page % PageList.TABLE_ENTRIES) * Long.BYTES,
          pages[page] | PageList.VALID | end);
    }
    if (level == 1) {
      return tables[0];
    }
    long directory = memory.allocateQueue(PageList.TABLE_BYTES, PageList.TABLE_BYTES);
    for (int table = 0; table < count; table++) {
      memory.writeLongLe(directory + (long) table * Long.BYTES, tables[table] | PageList.VALID);
    }
    return directory;
  }
}

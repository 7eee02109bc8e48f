package org.hcasim.hca.host.route;

import org.hcasim.core.Server;

/**
 * A host's IOMMU: a set-associative TLB that drops its least recently used page, and the walkers
 * that refill it.
 */
final class Iommu {
  private static final int MOST_WAYS = 8;

  final Server walkers = new Server();
  private final long missPs;
  private final long walkerSharePs;
  private final int entries;
  private final int sets;

  /**
   * Way {@code w} of set {@code s} is at {@code s + w * sets}, the latest first. Page 0 is never
   * payload. Empty until the first payload, so that an idle host takes no memory for it.
   */
  private long[] pages = {};

  Iommu(IommuSpec spec) {
    missPs = spec.missPs();
    walkerSharePs = spec.missPs() / spec.walkers();
    sets = (spec.tlbEntries() + MOST_WAYS - 1) / MOST_WAYS;
    entries = spec.tlbEntries();
  }

  boolean hasTranslated() {
    return pages.length > 0;
  }

  /** The time of a walk that does not wait for a walker. */
  long missPs() {
    return missPs;
  }

  /** Returns when the pages of a range are translated, which is {@code nowPs} if none misses. */
  long translate(long nowPs, long address, int bytes, int pageShift) {
    if (!hasTranslated()) {
      pages = new long[entries];
    }
    long donePs = nowPs;
    long lastPage = (address + Math.max(1, bytes) - 1) >>> pageShift;
    for (long page = address >>> pageShift; page <= lastPage; page++) {
      if (!touch(page)) {
        donePs = walkers.reserve(nowPs, walkerSharePs) - walkerSharePs + missPs;
      }
    }
    return donePs;
  }

  private boolean touch(long page) {
    long moving = page;
    for (int at = (int) (page % sets); at < pages.length; at += sets) {
      long held = pages[at];
      pages[at] = moving;
      if (held == page) {
        return true;
      }
      moving = held;
    }
    return false;
  }
}

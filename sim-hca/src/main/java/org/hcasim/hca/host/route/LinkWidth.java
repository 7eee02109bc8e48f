package org.hcasim.hca.host.route;

import java.util.ArrayList;
import java.util.List;

/**
 * One direction of a link between sockets that saves power by running at half its width. It starts
 * narrow, and is judged once a period: it is wide if the last period's DMA would have kept a
 * ceiling on the narrow link busy for half of the time.
 */
final class LinkWidth {
  static final int NARROWING = 2;

  private final long periodPs;
  private final List<WideningCeiling> ceilings = new ArrayList<>();
  private long judgedPs;
  private boolean started;
  private boolean wide;

  LinkWidth(long periodPs) {
    this.periodPs = periodPs;
  }

  /** A ceiling that falls and rises with the link's width, and whose load widens it. */
  Ceiling ceiling(HostLimit limit, long bitsPerSecond) {
    if (periodPs == 0) {
      return new Ceiling(limit, bitsPerSecond);
    }
    WideningCeiling ceiling = new WideningCeiling(limit, bitsPerSecond, this);
    ceilings.add(ceiling);
    return ceiling;
  }

  /** The next DMA judges a period that has ended, so the link needs no event. */
  boolean isWide(long nowPs) {
    long elapsedPs = nowPs - judgedPs;
    if (!started || elapsedPs >= periodPs) {
      long loadPs = 0;
      for (WideningCeiling ceiling : ceilings) {
        loadPs = Math.max(loadPs, ceiling.takeLoadPs());
      }
      wide = started && 2 * NARROWING * loadPs >= elapsedPs;
      started = true;
      judgedPs = nowPs;
    }
    return wide;
  }
}

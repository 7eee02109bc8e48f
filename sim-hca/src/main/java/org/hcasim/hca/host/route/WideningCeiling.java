package org.hcasim.hca.host.route;

/** A ceiling beyond the link between sockets, which has half its rate while that is narrow. */
final class WideningCeiling extends Ceiling {
  private final LinkWidth width;
  private long loadPs;
  private long narrowPs;

  WideningCeiling(HostLimit limit, long bitsPerSecond, LinkWidth width) {
    super(limit, bitsPerSecond);
    this.width = width;
  }

  @Override
  long carryPs(long nowPs, int bytes) {
    boolean wide = width.isWide(nowPs);
    long widePs = super.carryPs(nowPs, bytes);
    loadPs += widePs;
    if (wide) {
      return widePs;
    }
    narrowPs += LinkWidth.NARROWING * widePs;
    return LinkWidth.NARROWING * widePs;
  }

  @Override
  long narrowPs() {
    return narrowPs;
  }

  /** The time that the DMA since the last call takes at full width. */
  long takeLoadPs() {
    long takenPs = loadPs;
    loadPs = 0;
    return takenPs;
  }
}

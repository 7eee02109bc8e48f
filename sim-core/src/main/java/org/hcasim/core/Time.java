package org.hcasim.core;

import java.math.BigDecimal;
import java.math.MathContext;

/** Simulated time is a {@code long} of picoseconds, which spans 106 days. */
public final class Time {
  public static final long NS = 1_000;
  public static final long US = 1_000 * NS;
  public static final long MS = 1_000 * US;
  public static final long S = 1_000 * MS;

  /** Later than any event. */
  public static final long NEVER = Long.MAX_VALUE;

  private Time() {}

  /** Keep this factor unrounded, and round the product: see {@link #round}. */
  public static double psPerByte(double bitsPerSecond) {
    return 8.0 * S / bitsPerSecond;
  }

  /** The nearest whole picosecond to a duration that is not negative. */
  public static long round(double durationPs) {
    return (long) (durationPs + 0.5);
  }

  public static double toNs(long timePs) {
    return timePs / (double) NS;
  }

  /** A time for people to read, in five digits at most, such as {@code 655.36 ms}. */
  public static String format(long timePs) {
    long magnitude = Math.abs(timePs);
    int digits = magnitude >= S ? 12 : magnitude >= MS ? 9 : magnitude >= US ? 6 : 3;
    String unit = magnitude >= S ? " s" : magnitude >= MS ? " ms" : magnitude >= US ? " us" : " ns";
    BigDecimal value = BigDecimal.valueOf(timePs, digits).round(new MathContext(5));
    return value.stripTrailingZeros().toPlainString() + unit;
  }
}

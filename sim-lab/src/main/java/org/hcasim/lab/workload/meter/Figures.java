package org.hcasim.lab.workload.meter;

import java.math.BigDecimal;
import java.math.MathContext;

/** Numbers as a result holds them. */
public final class Figures {
  private static final MathContext DIGITS = new MathContext(9);

  private Figures() {}

  /** Decimal gigabits a second; 0 if no time has passed. */
  public static double gbps(double bytes, long durationPs) {
    return durationPs <= 0 ? 0 : round(8e3 * bytes / durationPs);
  }

  /** Nanoseconds, to the picosecond. */
  static double ns(double timePs) {
    return Math.round(timePs) / 1e3;
  }

  public static double round(double value) {
    return BigDecimal.valueOf(value).round(DIGITS).doubleValue();
  }
}

package org.hcasim.lab.result;

import java.math.BigDecimal;
import java.math.MathContext;
import org.hcasim.core.Time;

/** Numbers for people to read, the same in every locale. */
public final class Numbers {
  private static final MathContext FOUR_DIGITS = new MathContext(4);

  private Numbers() {}

  /** Four significant digits, such as {@code 92.59}. */
  public static String number(double value) {
    return BigDecimal.valueOf(value).round(FOUR_DIGITS).stripTrailingZeros().toPlainString();
  }

  /** Such as {@code 20,000}. */
  public static String count(long value) {
    String digits = Long.toString(value);
    return digits.replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",");
  }

  /** Such as {@code 22.65 us}. */
  public static String nanoseconds(double ns) {
    return Time.format(BigDecimal.valueOf(ns * Time.NS).round(FOUR_DIGITS).longValue());
  }
}

package org.hcasim.lab.decode;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;

/**
 * A number in a log line, read as decimal and as hex. The two values are equal if its base is
 * certain.
 */
record PrintedNumber(String digits, long decimal, long hex) {
  /** Matches a number, as one group. A word such as "bad" is not taken for hex. */
  static final String PATTERN =
      "(0x\\p{XDigit}{1,8}|(?=[a-f]{0,7}\\d)\\p{XDigit}{1,10})(?![\\w])(?!\\.\\d)";

  /** {@code base} is that of digits with no {@code 0x}: 10, 16, or 0 if it is not known. */
  static PrintedNumber of(String digits, int base) {
    String lower = Ascii.toLowerCase(digits);
    long hex = Long.parseLong(lower.replace("0x", ""), 16);
    boolean isHex = base == 16 || !CharMatcher.inRange('0', '9').matchesAllOf(lower);
    long decimal = isHex ? hex : Long.parseLong(lower);
    return new PrintedNumber(digits, decimal, base == 10 ? decimal : hex);
  }

  boolean isCertain() {
    return decimal == hex;
  }
}

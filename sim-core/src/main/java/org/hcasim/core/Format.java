package org.hcasim.core;

import com.google.errorprone.annotations.FormatMethod;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.WordUtils;

/**
 * Numbers, times, rates and paragraphs for people to read, the same in every locale. {@code
 * Unit.format} writes a size or any other amount exactly, as a scenario would give it.
 */
public final class Format {
  private static final MathContext FOUR_DIGITS = new MathContext(4);
  private static final MathContext FIVE_DIGITS = new MathContext(5);
  private static final String ABSENT = "-";

  private Format() {}

  /** {@link String#format} in the root locale. */
  @FormatMethod
  public static String format(String format, Object... arguments) {
    return String.format(Locale.ROOT, format, arguments);
  }

  /** Without trailing zeros, and without an exponent unless that takes over thirty zeros. */
  public static String plain(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    return Math.abs(stripped.scale()) > 30 ? stripped.toString() : stripped.toPlainString();
  }

  /** Four significant digits, such as {@code 92.59}; a dash for NaN. */
  public static String number(double value) {
    return Double.isFinite(value) ? plain(BigDecimal.valueOf(value).round(FOUR_DIGITS)) : ABSENT;
  }

  /** As {@link #number}, but with every digit before the point, such as {@code 123,457}. */
  public static String digits(double value) {
    boolean large = Double.isFinite(value) && Math.abs(value) >= 1000;
    return large ? count(Math.round(value)) : number(value);
  }

  /** Such as {@code 20,000}. */
  public static String count(long value) {
    return Long.toString(value).replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",");
  }

  /** Such as {@code 1 point} or {@code 2,000 points}. */
  public static String count(long value, String noun) {
    return count(value) + " " + noun + (value == 1 ? "" : "s");
  }

  /** Five significant digits, such as {@code 655.36 ms}. */
  public static String time(long timePs) {
    TimeScale scale = TimeScale.suiting(Time.toNs(timePs));
    BigDecimal value = BigDecimal.valueOf(timePs).divide(BigDecimal.valueOf(scale.ps), FIVE_DIGITS);
    return plain(value) + " " + scale.symbol();
  }

  /** Four significant digits, such as {@code 22.65 us}; a dash for NaN. */
  public static String nanoseconds(double ns) {
    return Double.isFinite(ns)
        ? time(BigDecimal.valueOf(ns * Time.NS).round(FOUR_DIGITS).longValue())
        : ABSENT;
  }

  /** Five significant digits, such as {@code 54.545 Gb/s}. */
  public static String rate(double bitsPerSecond) {
    return plain(new BigDecimal(bitsPerSecond / 1e9, FIVE_DIGITS)) + " Gb/s";
  }

  /** Such as {@code 12.5%} or {@code 50%}; below 0.1%, one significant digit. */
  public static String percent(double fraction) {
    BigDecimal exact = BigDecimal.valueOf(100 * fraction);
    BigDecimal rounded =
        Math.abs(fraction) < 0.001
            ? exact.round(new MathContext(1))
            : exact.setScale(1, RoundingMode.HALF_UP);
    return plain(rounded) + "%";
  }

  /** Such as {@code 13%}. */
  public static String wholePercent(double fraction) {
    return Math.round(100 * fraction) + "%";
  }

  /** Always one decimal, so that a column lines up: {@code 50.0%}. */
  public static String fixedPercent(double fraction) {
    return format("%.1f%%", 100 * fraction);
  }

  /** As {@link #fixedPercent}, with a sign: {@code +50.0%}. */
  public static String signedPercent(double fraction) {
    return format("%+.1f%%", 100 * fraction);
  }

  /**
   * Breaks text into lines of {@code width}. Later lines are indented by the length of the label.
   */
  public static String wrap(String label, String text, int width) {
    String lineBreak = "\n" + " ".repeat(label.length());
    return label
        + WordUtils.wrap(text, width - label.length(), lineBreak, /* wrapLongWords= */ false);
  }

  /** Such as {@code a, b and c}. */
  public static String listed(Collection<String> items) {
    List<String> all = List.copyOf(items);
    int last = all.size() - 1;
    return last < 1
        ? String.join("", all)
        : String.join(", ", all.subList(0, last)) + " and " + all.get(last);
  }

  /** The relative change, such as {@code +12.5%}; empty if {@code from} is 0 or either is NaN. */
  public static String change(double from, double to) {
    double fraction = (to - from) / Math.abs(from);
    return Double.isFinite(fraction) ? (fraction > 0 ? "+" : "") + percent(fraction) : "";
  }
}

package org.hcasim.lab.calibration;

import java.math.BigDecimal;
import java.math.MathContext;

/** Rounds a figure to four significant digits for a table, and to six for JSON. */
public final class SignificantDigits {
  private SignificantDigits() {}

  public static String four(double value) {
    return new BigDecimal(value, new MathContext(4)).toPlainString();
  }

  public static BigDecimal six(double value) {
    return new BigDecimal(value, new MathContext(6));
  }
}

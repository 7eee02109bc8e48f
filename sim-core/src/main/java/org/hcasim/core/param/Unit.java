package org.hcasim.core.param;

import com.google.common.annotations.VisibleForTesting;
import java.math.BigDecimal;

/** How a parameter is written, and what the number in its record component counts. */
public enum Unit {
  /** A count, a boolean, a name or a nested record. */
  NONE("number", "16"),
  /** Written {@code 50ns}; held in picoseconds. */
  TIME("time", "50ns, 1.5us or 2ms"),
  /** Written {@code 4KiB} or {@code 4096}; held in bytes. */
  SIZE("size", "4096, 4KiB, 64K or 20MB"),
  /** Written {@code 100Gbps}; held in bits a second. */
  RATE("rate", "100Gbps, 100 Gb/s, 2GB/s or HDR"),
  /** Written {@code 800MHz}, or {@code 2Mpps} for events; held in hertz. */
  FREQUENCY("frequency", "800MHz, 2Mpps or 5000/s"),
  /** A bare count of cycles of the adapter's clock. */
  CYCLES("number of cycles", "40"),
  /** Written {@code 0.02} or {@code 2%}; held as a double. */
  FRACTION("fraction", "0.02 or 2%");

  private final String noun;
  private final String examples;

  Unit(String noun, String examples) {
    this.noun = noun;
    this.examples = examples;
  }

  /** What to write, such as {@code a time, such as 50ns, 1.5us or 2ms}. */
  String expected() {
    return "a " + noun + ", such as " + examples;
  }

  @VisibleForTesting
  public String noun() {
    return noun;
  }

  /**
   * The exact amount, in the base unit: picoseconds, bytes and so on.
   *
   * @throws org.hcasim.core.BadInputException with the cause but no place
   */
  public BigDecimal parse(String text) {
    return Quantities.parse(this, text);
  }

  /** The amount as a user would write it; {@link #parse} gives it back exactly. */
  public String format(BigDecimal amount) {
    return Quantities.format(this, amount);
  }

  public String format(long amount) {
    return format(BigDecimal.valueOf(amount));
  }
}

package org.hcasim.core.param;

/** How a parameter is written, and what the number in its record component counts. */
public enum Unit {
  /** A count, a switch, a name or a nested record. */
  NONE,
  /** Written {@code 50ns}; held in picoseconds. */
  TIME,
  /** Written {@code 4KiB} or {@code 4096}; held in bytes. */
  SIZE,
  /** Written {@code 100Gbps}; held in bits a second. */
  RATE,
  /** Written {@code 800MHz}; held in hertz. */
  FREQUENCY,
  /** A bare count of cycles of the adapter's clock. */
  CYCLES,
  /** Written {@code 0.02} or {@code 2%}; held as a double. */
  FRACTION
}

package org.hcasim.lab.workload.program.real;

/**
 * Text that can be read only so often, which ends a regular expression that backtracks without end.
 */
final class RationedText implements CharSequence {
  private static final long LEAST_READS = 50_000_000;
  private static final long READS_PER_CHARACTER = 200;

  /** The text has been read as often as it may be. */
  static final class UsedUpException extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final String text;
  private long readsLeft;

  RationedText(String text) {
    this.text = text;
    this.readsLeft = LEAST_READS + READS_PER_CHARACTER * text.length();
  }

  @Override
  public char charAt(int index) {
    if (--readsLeft < 0) {
      throw new UsedUpException();
    }
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}

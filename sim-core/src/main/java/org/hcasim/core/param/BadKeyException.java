package org.hcasim.core.param;

import java.util.function.Supplier;
import org.hcasim.core.BadInputException;

/**
 * A key's value conflicts with other values. Thrown from a record's constructor, it is reported at
 * that key's file and line; thrown later, {@link Input#locate} does the same.
 */
public final class BadKeyException extends BadInputException {
  private static final long serialVersionUID = 1;

  private final String path;
  private final String problem;

  /**
   * The path, such as {@code pfc.xon} or {@code links[2].to}, is relative to the record that
   * throws.
   */
  public BadKeyException(String path, String problem) {
    super(path.isEmpty() ? problem : path + ": " + problem);
    this.path = path;
    this.problem = problem;
  }

  public static void check(boolean holds, String path, String problem) {
    if (!holds) {
      throw new BadKeyException(path, problem);
    }
  }

  /** Runs a step, and puts any bad input that it finds down to this key, or to one below it. */
  public static <T> T under(String path, Supplier<T> step) {
    try {
      return step.get();
    } catch (BadKeyException below) {
      throw new BadKeyException(
          below.path.isEmpty() ? path : path + "." + below.path, below.problem);
    } catch (BadInputException bad) {
      throw new BadKeyException(path, String.valueOf(bad.getMessage()));
    }
  }

  public String path() {
    return path;
  }

  public String problem() {
    return problem;
  }
}

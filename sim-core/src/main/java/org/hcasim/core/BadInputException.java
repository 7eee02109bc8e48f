package org.hcasim.core;

import java.util.function.Supplier;

/**
 * Input that cannot be used. The message is for the user: it says where, what is wrong, and how to
 * mend it.
 */
public class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadInputException(String message) {
    super(message);
  }

  public BadInputException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Takes a step, and puts a place, such as an option, before the message of its error. */
  public static <T> T at(String place, Supplier<T> step) {
    try {
      return step.get();
    } catch (BadInputException e) {
      throw new BadInputException(place + ": " + e.getMessage(), e);
    }
  }
}

package org.hcasim.core;

/** Input that cannot be used. The message is for the user: the place, the cause and the cure. */
public class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadInputException(String message) {
    super(message);
  }

  public BadInputException(String message, Throwable cause) {
    super(message, cause);
  }
}

package org.hcasim.lab.api;

import java.util.function.Supplier;
import org.hcasim.core.BadInputException;

/** A scenario, or a path into one or its result, is wrong. The message says where, and why. */
public final class ScenarioException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private ScenarioException(BadInputException cause) {
    super(cause.getMessage(), cause);
  }

  static <T> T translating(Supplier<T> action) {
    try {
      return action.get();
    } catch (BadInputException problem) {
      throw new ScenarioException(problem);
    }
  }
}

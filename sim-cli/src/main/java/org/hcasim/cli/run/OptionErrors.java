package org.hcasim.cli.run;

import java.util.function.Supplier;
import org.hcasim.core.BadInputException;

/** Puts an option's name before the message of an error in its value. */
final class OptionErrors {
  private OptionErrors() {}

  static <T> T at(String flag, Supplier<T> step) {
    try {
      return step.get();
    } catch (BadInputException e) {
      throw new BadInputException(flag + ": " + e.getMessage(), e);
    }
  }
}

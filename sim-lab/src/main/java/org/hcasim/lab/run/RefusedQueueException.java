package org.hcasim.lab.run;

import org.hcasim.core.BadInputException;

/** The adapter would not create a queue: bad input to one run, and a row in a sweep. */
public final class RefusedQueueException extends BadInputException {
  private static final long serialVersionUID = 1;

  RefusedQueueException(String message, Throwable cause) {
    super(message, cause);
  }
}

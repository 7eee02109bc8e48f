package org.hcasim.lab.result;

/** How a run ended. */
public enum Outcome {
  COMPLETED,
  /** An error completion, a refused post that cannot succeed later, or a CQ overrun. */
  FAILED,
  /** Work is left and nothing can move. */
  STALLED,
  TIME_LIMIT
}

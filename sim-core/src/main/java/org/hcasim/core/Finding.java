package org.hcasim.core;

/**
 * Something about a run that its numbers do not say.
 *
 * @param text a sentence that names the place and, where there is one, the key to change
 */
public record Finding(Kind kind, long timePs, String text) {
  /** What sort of thing was found. */
  public enum Kind {
    FAILURE,
    STALL,
    ROUNDED,
    NO_EFFECT,
    WARNING,
    ACCURACY
  }
}

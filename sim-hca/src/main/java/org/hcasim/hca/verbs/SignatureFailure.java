package org.hcasim.hca.verbs;

/**
 * The first block of a signature key whose protection information did not match.
 *
 * @param expected what the adapter computed
 * @param actual what the block carried
 * @param offset of the block in the data, protection information not counted
 */
public record SignatureFailure(Field field, long expected, long actual, long offset) {
  /** The parts of a block's protection information. */
  public enum Field {
    GUARD,
    APPLICATION_TAG,
    REFERENCE_TAG
  }
}

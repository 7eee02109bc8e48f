package org.hcasim.hca.verbs;

/**
 * T10-DIF: eight bytes after each block of data, which hold a guard, an application tag and a
 * reference tag.
 *
 * @param guardSeed the value that each block's guard starts from; 0 for standard T10-DIF
 * @param applicationTagMask the bits of the application tag that are checked
 * @param referenceTag that of the first block
 */
public record Protection(
    int blockBytes,
    Guard guard,
    int guardSeed,
    int applicationTag,
    int applicationTagMask,
    int referenceTag,
    boolean incrementsReference,
    Escape escape) {
  /** The size of a block's protection information. */
  public static final int BYTES = 8;

  /** A check mask has a bit for each of the eight bytes, the first of them highest. */
  public static final int CHECK_GUARD = 0xc0;

  public static final int CHECK_APPLICATION_TAG = 0x30;
  public static final int CHECK_REFERENCE_TAG = 0x0f;
  public static final int CHECK_ALL = 0xff;

  /** How the guard is computed. */
  public enum Guard {
    CRC,
    IP_CHECKSUM
  }

  /** Which tags, when all ones, exempt a block from every check. */
  public enum Escape {
    NONE,
    APPLICATION,
    APPLICATION_AND_REFERENCE
  }

  /** DIF type 1: a CRC guard, and reference tags that count up from {@code firstReferenceTag}. */
  public static Protection type1(int blockBytes, int applicationTag, int firstReferenceTag) {
    return new Protection(
        blockBytes,
        Guard.CRC,
        0,
        applicationTag,
        0xffff,
        firstReferenceTag,
        true,
        Escape.APPLICATION);
  }
}

package org.hcasim.hca.device.key;

/** The first block of a transfer whose protection information did not match. */
public record SignatureError(
    int key,
    int syndrome,
    int expectedGuardAndTag,
    int actualGuardAndTag,
    int expectedReference,
    int actualReference,
    long offset) {
  // Bits of the syndrome.
  public static final int BAD_REFERENCE_TAG = 1 << 11;
  static final int BAD_APPLICATION_TAG = 1 << 12;
  public static final int BAD_GUARD = 1 << 13;

  /** Takes an error to the send CQ of the QP that set the key up. */
  public interface Listener {
    void signatureFailed(int qpn, SignatureError error);
  }
}

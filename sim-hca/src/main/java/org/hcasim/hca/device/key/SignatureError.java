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
  /** Takes an error to the send CQ of the QP that set the key up. */
  public interface Listener {
    void signatureFailed(int qpn, SignatureError error);
  }
}

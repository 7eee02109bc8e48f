package org.hcasim.hca.device.key;

/**
 * The values that a protected domain starts from (a PSV). A WQE of its own sets them, after the key
 * that uses them is registered.
 */
final class SignatureState {
  int guardSeed;
  int referenceTag;
}

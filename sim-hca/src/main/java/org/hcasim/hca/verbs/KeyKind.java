package org.hcasim.hca.verbs;

/** What a key from {@link Context#allocateKey} is for. */
public enum KeyKind {
  WINDOW_TYPE_1,
  WINDOW_TYPE_2,
  FAST_REGISTER,
  SIGNATURE
}

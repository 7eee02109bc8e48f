package org.hcasim.hca.device;

/**
 * What a responder decided on a packet's arrival, to be done when the packet leaves its pipeline.
 */
enum Reply {
  NONE,
  ACK,
  RNR_NAK,
  SEQUENCE_NAK,
  FATAL_NAK,
  READ,
  ATOMIC,
  /** A read or atomic that was seen before. */
  REPEAT
}

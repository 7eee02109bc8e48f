package org.hcasim.hca.device;

import org.hcasim.hca.device.key.KeyView;
import org.hcasim.hca.device.observe.RequestObserver;
import org.jspecify.annotations.Nullable;

/** Something that a responder owes its peer, waiting for its turn. */
@SuppressWarnings("NullAway.Init") // A pooled object: only a read has a key, and it is set then.
final class Response {
  /** An ACK or NAK, ready made, that must not pass the responses before it. */
  @Nullable RdmaPacket acknowledgement;

  boolean atomic;
  boolean repeated;
  int firstPsn;
  int packets;
  int sentPackets;
  KeyView key;
  long address;
  long lengthBytes;
  long atomicResult;

  @Nullable RequestObserver observer;
  long request;
}

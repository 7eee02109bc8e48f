package org.hcasim.hca.device;

import org.hcasim.hca.device.format.SendWqe;
import org.jspecify.annotations.Nullable;

/** A send WQE between its fetch and its completion. */
final class Wqe extends SendWqe {
  final Buffers buffers = new Buffers(sges);

  @Nullable Wqe next;

  /** Its request's number, for the observer. */
  long request;

  /** Whether it has passed its checks and taken its PSNs, or done its local work. */
  boolean started;

  long lengthBytes;
  long firstPsn;

  /** The PSNs that it takes: its packets or, for a read, those of the response. */
  int psnCount;

  /** The go-back-N epoch in which it last sent a packet, or -1. */
  int sentEpoch;

  /** When its indirect read, or its local work, is done. */
  long readyPs;

  /** Why it has its {@code fault}, as a clause. */
  @Nullable String faultCause;

  long endPsn() {
    return firstPsn + psnCount;
  }
}

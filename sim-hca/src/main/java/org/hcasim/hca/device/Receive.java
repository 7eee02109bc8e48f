package org.hcasim.hca.device;

import org.hcasim.hca.device.format.ReceiveWqe;

/** A receive WQE between its fetch and its completion. */
final class Receive extends ReceiveWqe {
  final Buffers buffers = new Buffers(sges);

  /** When its fetch returns. */
  long fetchedPs;
}

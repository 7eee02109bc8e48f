package org.hcasim.hca.host.bus;

/**
 * One direction of a bus. Payload transfers queue behind each other. A small transaction, such as a
 * CQE, goes between their TLPs, and delays the payload transfers that are issued after it.
 */
final class BusDirection {
  private final long halfTlpPs;
  private long payloadFreePs;
  private long controlFreePs;
  private long mmioFreePs;
  private long bookedPs;

  BusDirection(long fullTlpPs) {
    this.halfTlpPs = fullTlpPs / 2;
  }

  /** Reserves time for a payload transfer, and returns when it ends. */
  long payload(long readyPs, long durationPs) {
    bookedPs += durationPs;
    payloadFreePs = Math.max(payloadFreePs, readyPs) + durationPs;
    return payloadFreePs;
  }

  /**
   * Reserves time for a read request, WQE or CQE. It waits only for other such small transactions,
   * and for the TLP that is being sent.
   */
  long control(long readyPs, long durationPs) {
    long startPs =
        Math.max(
            controlFreePs, readyPs + Math.min(halfTlpPs, Math.max(0, payloadFreePs - readyPs)));
    controlFreePs = startPs + durationPs;
    payload(readyPs, durationPs);
    return controlFreePs;
  }

  /** Reserves time for an MMIO store by the CPU. It waits only for other stores. */
  long mmio(long readyPs, long durationPs) {
    mmioFreePs = Math.max(mmioFreePs, readyPs) + durationPs;
    controlFreePs = Math.max(controlFreePs, readyPs) + durationPs;
    payload(readyPs, durationPs);
    return mmioFreePs;
  }

  long busyPs(long nowPs) {
    return Math.min(nowPs, bookedPs);
  }
}

package org.hcasim.hca.host;

/**
 * One direction of a bus. Payload transactions queue behind each other. A small one slips in
 * between their TLPs, and what it takes pushes back the payload booked after it.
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

  /** Books a payload transfer and returns when it ends. */
  long payload(long readyPs, long durationPs) {
    bookedPs += durationPs;
    payloadFreePs = Math.max(payloadFreePs, readyPs) + durationPs;
    return payloadFreePs;
  }

  /** Books a request, descriptor or CQE, which waits only for its like and the TLP under way. */
  long control(long readyPs, long durationPs) {
    long startPs =
        Math.max(
            controlFreePs, readyPs + Math.min(halfTlpPs, Math.max(0, payloadFreePs - readyPs)));
    controlFreePs = startPs + durationPs;
    payload(readyPs, durationPs);
    return controlFreePs;
  }

  /** Books a store by the CPU, which waits only for other stores. */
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

package org.hcasim.hca.host.bus;

/** The way of a payload DMA between an adapter and memory. Each call books one transfer, now. */
public interface DmaPath {
  /** Is told the time of each transfer. */
  interface Timing {
    /**
     * Adds one transfer.
     *
     * @param donePs when a read's last byte reaches the adapter, or a write's last byte has left it
     * @param idlePs the time until then on an idle host
     */
    void transfer(long donePs, long idlePs);
  }

  void read(long address, int bytes, Timing timing);

  /** Returns how much later than in local memory the write is visible, once it has left. */
  long write(long address, int bytes, Timing timing);

  /** How much longer than in local memory the round trip of an atomic to this address is. */
  long furtherRoundTripPs(long address);
}

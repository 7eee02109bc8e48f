package org.hcasim.hca.device.format;

/** The device's view of one completion ring. */
public interface CompletionWriter {
  int entryBytes();

  /** CQEs written that, as far as the device can tell, software has not consumed. */
  int unconsumed();

  /** Whether one more CQE would overrun the ring. */
  boolean isFull();

  /**
   * Encodes the next CQE into the first {@link #entryBytes} of {@code entry}, which are zero, and
   * returns the address that the device is to write it to.
   */
  long encode(Completion completion, byte[] entry, RingCost cost);
}

package org.hcasim.hca.host.bus;

/** A page of an adapter's registers, mapped into a process. Stores arrive in the order made. */
public interface MmioPage {
  /** The page's number on its adapter, which is passed to {@code DoorbellDecoder}. */
  int number();

  /** One 8-byte store; the most significant byte of {@code bigEndian} has the lowest address. */
  void write64(int offset, long bigEndian);

  /** A burst to write-combining memory. */
  void write(int offset, byte[] bytes, int from, int lengthBytes);
}

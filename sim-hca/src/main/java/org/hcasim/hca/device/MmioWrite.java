package org.hcasim.hca.device;

import org.hcasim.hca.device.format.DoorbellDecoder;

/** A store by the CPU on its way to an adapter. */
@SuppressWarnings("NullAway.Init") // A pooled object, set up by prepare.
final class MmioWrite extends BusWrite {
  private final Pools pools;
  private DoorbellDecoder decoder;
  private byte[] bytes = new byte[64];
  private int page;
  private int offset;
  private int lengthBytes;

  MmioWrite(Pools pools) {
    this.pools = pools;
  }

  /** Returns the array for the caller to put the bytes in. */
  byte[] prepare(DoorbellDecoder target, int targetPage, int targetOffset, int length) {
    decoder = target;
    page = targetPage;
    offset = targetOffset;
    lengthBytes = length;
    if (bytes.length < length) {
      bytes = new byte[length];
    }
    return bytes;
  }

  @Override
  boolean isBoundFor(Device device) {
    return decoder == device.decoder;
  }

  @Override
  void deliver() {
    decoder.decode(page, offset, bytes, lengthBytes);
  }

  @Override
  void recycle() {
    pools.mmioWrites.give(this);
  }
}

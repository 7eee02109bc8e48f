package org.hcasim.hca.device;

import org.hcasim.hca.host.HostMemory;

/** Bytes on their way to host memory. They become visible when the event fires. */
@SuppressWarnings("NullAway.Init") // A pooled object, set up by prepare.
final class DmaWrite extends BusWrite {
  private final Pools pools;
  private HostMemory memory;
  private byte[] bytes = new byte[64];
  private int lengthBytes;
  private boolean zeros;
  long address;

  DmaWrite(Pools pools) {
    this.pools = pools;
  }

  /** Returns the array for the caller to put the bytes in. */
  byte[] prepare(HostMemory target, int length) {
    prepareZeros(target, length);
    zeros = false;
    if (bytes.length < length) {
      bytes = new byte[length];
    }
    return bytes;
  }

  void prepareZeros(HostMemory target, int length) {
    memory = target;
    lengthBytes = length;
    zeros = true;
  }

  @Override
  boolean isBoundFor(Device device) {
    return memory == device.memory;
  }

  @Override
  void deliver() {
    if (zeros) {
      memory.clear(address, lengthBytes);
    } else {
      memory.write(address, bytes, 0, lengthBytes);
    }
    memory.announceWrite(address, lengthBytes);
  }

  @Override
  void recycle() {
    pools.dmaWrites.give(this);
  }
}

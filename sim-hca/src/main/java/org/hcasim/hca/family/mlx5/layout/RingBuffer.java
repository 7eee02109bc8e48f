package org.hcasim.hca.family.mlx5.layout;

import org.hcasim.hca.host.HostMemory;

/**
 * A ring in host memory whose size is a power of two. Offsets are taken modulo the size, so a WQE
 * that reaches the end continues at the start.
 */
public record RingBuffer(HostMemory memory, long address, int bytes) {
  public long addressOf(int offset) {
    return address + (offset & (bytes - 1));
  }

  public int getInt(int offset) {
    return memory.readInt(addressOf(offset));
  }

  public long getLong(int offset) {
    return memory.readLong(addressOf(offset));
  }

  public void putByte(int offset, int value) {
    memory.writeByte(addressOf(offset), value);
  }

  public void putInt(int offset, int value) {
    memory.writeInt(addressOf(offset), value);
  }

  public void putLong(int offset, long value) {
    memory.writeLong(addressOf(offset), value);
  }

  public void read(int offset, byte[] into, int lengthBytes) {
    int first = beforeEnd(offset, lengthBytes);
    memory.read(addressOf(offset), into, 0, first);
    if (first < lengthBytes) {
      memory.read(address, into, first, lengthBytes - first);
    }
  }

  public void write(int offset, byte[] from, int lengthBytes) {
    write(offset, from, 0, lengthBytes);
  }

  public void write(int offset, byte[] from, int at, int lengthBytes) {
    int first = beforeEnd(offset, lengthBytes);
    memory.write(addressOf(offset), from, at, first);
    memory.write(address, from, at + first, lengthBytes - first);
  }

  public void clear(int offset, int lengthBytes) {
    int first = beforeEnd(offset, lengthBytes);
    memory.clear(addressOf(offset), first);
    memory.clear(address, lengthBytes - first);
  }

  public void free() {
    memory.freeQueue(address, bytes);
  }

  private int beforeEnd(int offset, int lengthBytes) {
    return Math.min(lengthBytes, bytes - (offset & (bytes - 1)));
  }
}

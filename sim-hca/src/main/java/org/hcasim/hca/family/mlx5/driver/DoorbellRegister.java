package org.hcasim.hca.family.mlx5.driver;

import org.hcasim.hca.family.mlx5.layout.Control;
import org.hcasim.hca.family.mlx5.layout.RingBuffer;
import org.hcasim.hca.host.bus.MmioPage;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.host.cpu.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * A send doorbell register. Successive writes alternate between its two halves, whichever QP makes
 * them.
 */
final class DoorbellRegister {
  private final Processor cpu;
  private final MmioPage page;
  private final int halfBytes;
  private final @Nullable SpinLock lock;
  private int offset;
  private int users;

  /** {@code halfBytes} is 0 for a register that has no halves and takes no BlueFlame write. */
  DoorbellRegister(Processor cpu, MmioPage page, int offset, int halfBytes, boolean locked) {
    this.cpu = cpu;
    this.page = page;
    this.offset = offset;
    this.halfBytes = halfBytes;
    this.lock = locked ? new SpinLock() : null;
  }

  int users() {
    return users;
  }

  DoorbellRegister take() {
    users++;
    return this;
  }

  void release() {
    users--;
  }

  boolean canPush(long header) {
    int bytes = Control.wqeBytes(header);
    return bytes > Control.SEGMENT_BYTES && bytes <= halfBytes;
  }

  /** The plain doorbell: the first word of the last WQE. */
  void ring(long header) {
    begin();
    page.write64(offset, header);
    end();
  }

  /** BlueFlame: the WQE's whole blocks, copied from the ring. */
  void push(RingBuffer ring, long header, byte[] scratch) {
    int bytes = Control.blocks(header) * Control.BLOCK_BYTES;
    ring.read(Control.counter(header) * Control.BLOCK_BYTES, scratch, bytes);
    begin();
    cpu.chargeCopy(bytes);
    page.write(offset, scratch, 0, bytes);
    end();
  }

  private void begin() {
    if (lock != null) {
      cpu.lock(lock);
    }
    cpu.chargeDoorbell();
  }

  private void end() {
    offset ^= halfBytes;
    if (lock != null) {
      cpu.unlock(lock);
    }
  }
}

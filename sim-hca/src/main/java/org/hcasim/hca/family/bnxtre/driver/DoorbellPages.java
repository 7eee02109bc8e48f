package org.hcasim.hca.family.bnxtre.driver;

import java.util.BitSet;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.family.bnxtre.layout.BnxtDoorbell;
import org.hcasim.hca.host.bus.MmioPage;
import org.hcasim.hca.host.cpu.Processor;
import org.jspecify.annotations.Nullable;

/** A process's doorbell page, and the write-combining page of its push buffers if it has one. */
final class DoorbellPages {
  static final int NO_PUSH_BUFFER = 0;

  private final Processor cpu;
  private final MmioPage doorbells;
  private final @Nullable MmioPage pushPage;
  private final BitSet takenBuffers = new BitSet();

  DoorbellPages(Platform platform, boolean push) {
    cpu = platform.cpu();
    doorbells = platform.firmware().mapDoorbellPage();
    MmioPage second = push ? platform.firmware().mapDoorbellPage() : null;
    pushPage = second != null && second.number() <= BnxtDoorbell.MAX_PUSH_PAGE ? second : null;
  }

  /** A doorbell is a single store and needs no lock, so all queues of a process use one address. */
  void ring(long doorbell) {
    cpu.chargeDoorbell();
    doorbells.write64(0, Long.reverseBytes(doorbell));
  }

  int takePushBuffer() {
    int buffer = takenBuffers.nextClearBit(NO_PUSH_BUFFER + 1);
    if (pushPage == null || buffer >= BnxtDoorbell.PUSH_BUFFERS) {
      return NO_PUSH_BUFFER;
    }
    takenBuffers.set(buffer);
    return buffer;
  }

  void freePushBuffer(int buffer) {
    takenBuffers.clear(buffer);
  }

  /** Copies a WQE to a push buffer, between doorbells with the indices before and after it. */
  void push(int buffer, int qpn, int before, int after, byte[] wqe, int lengthBytes) {
    if (pushPage == null) {
      throw new IllegalStateException("a push buffer was taken from no page");
    }
    int offset = BnxtDoorbell.pushOffset(buffer);
    long start = BnxtDoorbell.push(BnxtDoorbell.PUSH_START, qpn, before, pushPage.number());
    long end = BnxtDoorbell.push(BnxtDoorbell.PUSH_END, qpn, after, pushPage.number());
    // The three stores share the two barriers of an ordinary doorbell, so they are charged as one.
    cpu.chargeDoorbell();
    cpu.chargeCopy(lengthBytes + Long.BYTES);
    doorbells.write64(offset, Long.reverseBytes(start));
    pushPage.write(buffer * BnxtDoorbell.PUSH_BUFFER_BYTES, wqe, 0, lengthBytes);
    doorbells.write64(offset, Long.reverseBytes(end));
  }
}

package org.hcasim.hca.device.doorbell;

import org.hcasim.core.Pool;
import org.hcasim.core.Scheduler;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.host.bus.Bus;
import org.hcasim.hca.host.bus.MmioPage;
import org.hcasim.hca.host.cpu.Processor;

/** Carries a driver's MMIO stores over the bus. */
public final class DoorbellPage implements MmioPage {
  /** What all doorbell pages of an adapter use. */
  public record Parts(
      Scheduler scheduler,
      Processor cpu,
      Bus bus,
      long doorbellLatencyPs,
      Pool<MmioWrite> writes,
      DoorbellRouter router) {}

  private final Parts parts;
  private final int number;
  private long lastArrivalPs;

  public DoorbellPage(Parts parts) {
    this.parts = parts;
    this.number = parts.router().newPageNumber();
  }

  @Override
  public int number() {
    return number;
  }

  @Override
  public void write64(int offset, long bigEndian) {
    Bytes.putLong(send(offset, Long.BYTES), 0, bigEndian);
  }

  @Override
  public void write(int offset, byte[] bytes, int from, int lengthBytes) {
    System.arraycopy(bytes, from, send(offset, lengthBytes), 0, lengthBytes);
  }

  private byte[] send(int offset, int lengthBytes) {
    Processor cpu = parts.cpu();
    long arrivalPs =
        cpu.isBeforeRun()
            ? cpu.nowPs()
            : parts.bus().writeMmio(lengthBytes, cpu.nowPs()) + parts.doorbellLatencyPs();
    lastArrivalPs = cpu.orderMmio(Math.max(arrivalPs, lastArrivalPs));
    MmioWrite write = parts.writes().take();
    parts.scheduler().schedule(write, lastArrivalPs);
    return write.prepare(parts, number, offset, lengthBytes);
  }
}

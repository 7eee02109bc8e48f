package org.hcasim.hca.device.memory;

import org.hcasim.core.Pool;
import org.hcasim.core.Scheduler;
import org.hcasim.hca.device.key.DmaTarget;
import org.hcasim.hca.device.key.KeyView;
import org.hcasim.hca.device.key.Mapping;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.pipeline.QpPipeline;
import org.hcasim.hca.device.spec.AdapterTiming;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.host.bus.Bus;
import org.hcasim.hca.verbs.SgList;
import org.jspecify.annotations.Nullable;

/**
 * Moves payload between packets and host memory, and adds the translations and the bus time to a
 * {@link Pass}. Bytes are copied only where memory has been written or a thread is polling it.
 */
public final class PayloadDma implements DmaTarget {
  private final Scheduler scheduler;
  private final HostMemory memory;
  private final MemoryCaches caches;
  private final Pool<DmaWrite> pool;
  private final Bus bus;
  private final long busOneWayPs;
  private final long scatterLatencyPs;
  private final long difBlockPs;

  // The writes of the pass in progress, until scheduleWrites.
  private @Nullable DmaWrite firstUnscheduled;
  private @Nullable DmaWrite lastUnscheduled;
  private boolean wrote;
  private long furtherPs;

  public PayloadDma(
      Scheduler scheduler,
      HostMemory memory,
      MemoryCaches caches,
      Pool<DmaWrite> pool,
      Bus bus,
      AdapterTiming timing) {
    this.scheduler = scheduler;
    this.memory = memory;
    this.caches = caches;
    this.pool = pool;
    this.bus = bus;
    this.busOneWayPs = bus.oneWayPs();
    this.scatterLatencyPs = timing.scatterLatencyPs();
    this.difBlockPs = timing.difBlockPs();
  }

  /** Fills a packet's payload from {@code at} on, from {@code offset} bytes into a gather list. */
  public void gather(Pass pass, CheckedSgList list, long offset, RdmaPacket packet, int at) {
    SgList sges = list.sges;
    long skipBytes = offset;
    for (int i = 0, filled = at; filled < packet.payloadBytes; i++) {
      long leftBytes = sges.lengthBytes(i) - skipBytes;
      if (leftBytes > 0) {
        int bytes = (int) Math.min(leftBytes, packet.payloadBytes - filled);
        read(pass, list.key(i), sges.address(i) + skipBytes, packet, filled, bytes);
        filled += bytes;
      }
      skipBytes = Math.max(0, -leftBytes);
    }
  }

  public void read(
      Pass pass, KeyView key, long address, RdmaPacket packet, int at, int lengthBytes) {
    caches.touch(pass, key, address, lengthBytes);
    long offset = address - key.startAddress();
    int busBytes = chargeProtection(pass, key.mapping(), offset, lengthBytes);
    bus.path().read(key.mapping().addressOf(offset), busBytes, pass);
    if (key.mapping().holdsData(offset, lengthBytes)) {
      key.mapping().gather(offset, packet.writableData(), at, lengthBytes);
    }
  }

  /** Writes bytes, or zeros if null, {@code offset} bytes into a scatter list. */
  public void scatter(
      Pass pass, CheckedSgList list, long offset, byte @Nullable [] data, int lengthBytes) {
    SgList sges = list.sges;
    long skipBytes = offset;
    for (int i = 0, placed = 0; placed < lengthBytes && i < sges.size(); i++) {
      long leftBytes = sges.lengthBytes(i) - skipBytes;
      if (leftBytes > 0) {
        int bytes = (int) Math.min(leftBytes, lengthBytes - placed);
        write(pass, list.key(i), sges.address(i) + skipBytes, data, placed, bytes);
        placed += bytes;
      }
      skipBytes = Math.max(0, -leftBytes);
    }
  }

  /** The bytes reach memory only after {@link #scheduleWrites}. */
  public void write(
      Pass pass, KeyView key, long address, byte @Nullable [] data, int from, int lengthBytes) {
    wrote = true;
    caches.touch(pass, key, address, lengthBytes);
    long offset = address - key.startAddress();
    int busBytes = chargeProtection(pass, key.mapping(), offset, lengthBytes);
    furtherPs =
        Math.max(furtherPs, bus.path().write(key.mapping().addressOf(offset), busBytes, pass));
    key.mapping().scatter(offset, data, from, lengthBytes, this);
  }

  /** Adds the time of any T10-DIF to the pass. Returns the bytes that the range has in memory. */
  private int chargeProtection(Pass pass, Mapping mapping, long offset, int lengthBytes) {
    pass.work(mapping.protectedBlocksIn(offset, lengthBytes) * difBlockPs);
    return mapping.memoryBytesOf(offset, lengthBytes);
  }

  @Override
  public void write(long address, byte @Nullable [] bytes, int from, int lengthBytes) {
    if (bytes != null || memory.isInUse(address, lengthBytes)) {
      DmaWrite write = DmaWrite.take(pool, memory, lengthBytes);
      write.address = address;
      if (bytes != null) {
        System.arraycopy(bytes, from, write.bytes(), 0, lengthBytes);
      }
      write.next = null;
      if (firstUnscheduled == null || lastUnscheduled == null) {
        firstUnscheduled = write;
      } else {
        lastUnscheduled.next = write;
      }
      lastUnscheduled = write;
    }
  }

  /**
   * Schedules the writes of a pass that is now known to end at {@code donePs}. Returns when they
   * have left the adapter, which for one QP is in order.
   */
  public long scheduleWrites(QpPipeline qp, long donePs) {
    long placedPs = donePs + (wrote ? scatterLatencyPs : 0);
    long wayPs = busOneWayPs + furtherPs;
    long leftPs = Math.max(placedPs, qp.dataVisiblePs() - wayPs);
    if (wrote) {
      wrote = false;
      furtherPs = 0;
      qp.setDataVisiblePs(leftPs + wayPs);
      for (; firstUnscheduled != null; firstUnscheduled = firstUnscheduled.next) {
        scheduler.schedule(firstUnscheduled, qp.dataVisiblePs());
      }
    }
    return leftPs;
  }
}

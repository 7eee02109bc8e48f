package org.hcasim.hca.host.bus;

import org.hcasim.core.Scheduler;
import org.hcasim.core.Server;
import org.hcasim.core.Time;
import org.jspecify.annotations.Nullable;

/**
 * The PCIe or PCI-X bus between one adapter and its host. A transaction reserves its time on the
 * bus when it is issued; its TLPs are counted, not simulated as events. Each method returns the
 * time at which the caller should continue.
 */
public final class Bus implements DmaPath {
  /** The CPU flushes a write-combining buffer one cache line at a time. */
  private static final int MMIO_LINE_SHIFT = 6;

  private final Scheduler scheduler;
  // Those of the BusFormat, copied so that a transfer reads one object less.
  private final double psPerByte;
  private final int requestOverheadBytes;
  private final int completionOverheadBytes;

  /**
   * Read data reserves the bus a round trip ahead. On a half-duplex bus all other traffic is
   * shifted by the same time; otherwise the gap before that data would count as occupied.
   */
  private final long sharedOffsetPs;

  private final BusDirection toHost;
  private final BusDirection toAdapter;
  private final Server tags = new Server();
  private final int payloadShift;
  private final int readRequestShift;
  private final long latencyPs;
  private final double tagsHeld;

  private final @Nullable Bus upstream;
  private DmaPath path = this;
  private long readBytes;
  private long writtenBytes;

  // Most transfers are as large as the previous one, so the durations for that size are kept.
  private int latestReadBytes = -1;
  private long readRequestsPs;
  private long readDataPs;
  private long readTagsPs;
  private long latestFurtherPs;
  private int latestWriteBytes = -1;
  private long writePs;

  public Bus(Scheduler scheduler, PcieSpec spec) {
    this(scheduler, spec, null);
  }

  /**
   * Descriptors, completions and doorbells also cross {@code upstream}. Payload crosses it if its
   * {@link DmaPath} says so.
   */
  public Bus(Scheduler scheduler, PcieSpec spec, @Nullable Bus upstream) {
    this.upstream = upstream;
    this.scheduler = scheduler;
    BusFormat format = BusFormat.of(spec);
    this.psPerByte = format.psPerByte();
    this.requestOverheadBytes = format.requestOverheadBytes();
    this.completionOverheadBytes = format.completionOverheadBytes();
    this.sharedOffsetPs = format.halfDuplex() ? spec.latencyPs() : 0;
    this.readRequestShift = Integer.numberOfTrailingZeros(spec.maxReadRequestBytes());
    this.payloadShift = Integer.numberOfTrailingZeros(spec.maxPayloadBytes());
    this.latencyPs = spec.latencyPs();
    this.tagsHeld = 1.0 / (spec.tags() * spec.links());
    long fullTlpPs = writeDurationPs(spec.maxPayloadBytes());
    this.toHost = new BusDirection(fullTlpPs);
    this.toAdapter = format.halfDuplex() ? toHost : new BusDirection(fullTlpPs);
  }

  /** This bus alone, as long as all payload lies in local memory with no limit on the way. */
  public DmaPath path() {
    return path;
  }

  public void routeThrough(DmaPath hostPath) {
    path = hostPath;
  }

  @Override
  public void read(long address, int bytes, Timing timing) {
    long donePs = readPayload(bytes);
    timing.transfer(donePs, latencyPs + readDataPs);
  }

  @Override
  public long write(long address, int bytes, Timing timing) {
    timing.transfer(writePayload(bytes), writeDurationPs(bytes));
    return 0;
  }

  @Override
  public long furtherRoundTripPs(long address) {
    return 0;
  }

  /** Reads payload from host memory, and returns when its last byte reaches the adapter. */
  long readPayload(int bytes) {
    return readPayload(bytes, 0);
  }

  /** The same from memory whose round trip is {@code furtherPs} longer. */
  public long readPayload(int bytes, long furtherPs) {
    readBytes += bytes;
    if (bytes != latestReadBytes || furtherPs != latestFurtherPs) {
      timeRead(bytes, furtherPs);
    }
    long nowPs = scheduler.nowPs();
    long taggedPs = tags.reserve(nowPs, readTagsPs) + latencyPs;
    long arrivedPs = toAdapter.payload(request(nowPs, readRequestsPs), readDataPs);
    return Math.max(taggedPs, arrivedPs) + furtherPs;
  }

  private void timeRead(int bytes, long furtherPs) {
    latestReadBytes = bytes;
    latestFurtherPs = furtherPs;
    int requests = pieces(bytes, readRequestShift);
    readRequestsPs = durationPs(requests * requestOverheadBytes);
    readDataPs = completionDurationPs(bytes);
    // Each read request holds a tag for the round trip and while its data arrives, so the number of
    // tags limits the rate.
    readTagsPs = Time.round((requests * (latencyPs + furtherPs) + readDataPs) * tagsHeld);
  }

  /** Reads a descriptor, context or table entry, and returns when it reaches the adapter. */
  public long readControl(int bytes) {
    readBytes += bytes;
    long requestsPs = durationPs(pieces(bytes, readRequestShift) * requestOverheadBytes);
    long donePs =
        toAdapter.control(request(scheduler.nowPs(), requestsPs), completionDurationPs(bytes));
    return upstream == null ? donePs : Math.max(donePs, upstream.readControl(bytes));
  }

  /**
   * Writes payload to host memory, and returns when its last byte has left the adapter. It is
   * visible {@link #oneWayPs} later.
   */
  public long writePayload(int bytes) {
    writtenBytes += bytes;
    long readyPs = scheduler.nowPs() + sharedOffsetPs;
    return toHost.payload(readyPs, writeDurationPs(bytes)) - sharedOffsetPs;
  }

  /**
   * Writes a CQE or an interrupt that is ready at {@code readyPs}, and returns when it is visible.
   * PCIe keeps writes in order, so {@code readyPs} must not be earlier than the time when the
   * payload left the adapter.
   */
  public long writeControl(int bytes, long readyPs) {
    writtenBytes += bytes;
    long durationPs = writeDurationPs(bytes);
    long leftPs = toHost.control(scheduler.nowPs() + sharedOffsetPs, durationPs) - sharedOffsetPs;
    long visiblePs = Math.max(leftPs, readyPs + durationPs) + oneWayPs();
    return upstream == null
        ? visiblePs
        : Math.max(visiblePs, upstream.writeControl(bytes, readyPs));
  }

  /** Carries a store that the CPU makes at {@code storedPs}, and returns when it arrives. */
  public long writeMmio(int bytes, long storedPs) {
    long durationPs = durationPs(bytes + pieces(bytes, MMIO_LINE_SHIFT) * requestOverheadBytes);
    // Reserved a round trip ahead, like the read completions that share this direction.
    long leftPs = toAdapter.mmio(scheduler.nowPs() + latencyPs, durationPs) - latencyPs;
    long arrivalPs = Math.max(leftPs, storedPs + durationPs) + oneWayPs();
    return upstream == null ? arrivalPs : Math.max(arrivalPs, upstream.writeMmio(bytes, storedPs));
  }

  /** How long {@link #readPayload} takes on an idle bus. */
  public long idleReadPs(int bytes) {
    return latencyPs + completionDurationPs(bytes);
  }

  public long oneWayPs() {
    return latencyPs / 2;
  }

  public BusUse use() {
    long nowPs = scheduler.nowPs();
    return new BusUse(
        toHost.busyPs(nowPs), toAdapter.busyPs(nowPs), tags.busyPs(nowPs), readBytes, writtenBytes);
  }

  /**
   * Sends read requests, and returns when the first data can start back. The host answers the first
   * request without waiting for the others.
   */
  private long request(long nowPs, long requestsPs) {
    long startPs = toHost.control(nowPs + sharedOffsetPs, requestsPs) - requestsPs;
    return startPs - sharedOffsetPs + latencyPs;
  }

  /** How long a write of this size holds the bus. */
  public long writeDurationPs(int bytes) {
    if (bytes != latestWriteBytes) {
      latestWriteBytes = bytes;
      writePs = durationPs(wholeWords(bytes) + pieces(bytes, payloadShift) * requestOverheadBytes);
    }
    return writePs;
  }

  private long completionDurationPs(int bytes) {
    int completions = pieces(bytes, Math.min(payloadShift, readRequestShift));
    return durationPs(wholeWords(bytes) + completions * completionOverheadBytes);
  }

  private long durationPs(int busBytes) {
    return Time.round(busBytes * psPerByte);
  }

  private static int pieces(int bytes, int pieceShift) {
    return (bytes + (1 << pieceShift) - 1) >> pieceShift;
  }

  private static int wholeWords(int bytes) {
    return (bytes + 3) & ~3;
  }
}

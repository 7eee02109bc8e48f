package org.hcasim.fabric;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import org.hcasim.fabric.FabricSpec.FlowControl;
import org.jspecify.annotations.Nullable;

/** Sizes the buffer at the far end of each link, and makes the lanes that guard it. */
final class Buffers {
  /** The most that an InfiniBand port can grant: 2,048 blocks. */
  static final long CREDIT_BYTES = 128 << 10;

  static final long LOSSY_BYTES = 256 << 10;

  private final FlowControl flowControl;
  private final @Nullable Long givenBytes;
  private final @Nullable PfcSpec pfc;
  private final int largestFrameBytes;

  Buffers(FabricSpec spec, int largestFrameBytes) {
    this.flowControl = requireNonNull(spec.flowControl());
    this.givenBytes = spec.bufferBytes();
    this.pfc = spec.pfc();
    this.largestFrameBytes = largestFrameBytes;
  }

  /** The smallest buffer that takes one frame of this size. */
  static long leastBytes(int frameBytes) {
    return (long) CreditLane.blocks(frameBytes) * CreditLane.BLOCK_BYTES;
  }

  /** A switch port's transmit FIFO takes a packet that will start within one full frame's time. */
  int fifoBytes() {
    return largestFrameBytes;
  }

  Lane newLane(Link link, int index) {
    return switch (flowControl) {
      case CREDIT ->
          new CreditLane(
              link,
              index,
              requireNonNullElse(givenBytes, Math.min(CREDIT_BYTES, ownBytes(link, CREDIT_BYTES))));
      case NONE ->
          new Lane(link, index, requireNonNullElse(givenBytes, ownBytes(link, LOSSY_BYTES)));
      case PFC -> newPauseLane(link, index);
    };
  }

  long neededHeadroomBytes(Link link) {
    return PauseLane.headroomBytes(
        link.cable.bitsPerSecond, link.cable.delayPs + link.flightPs, largestFrameBytes);
  }

  long headroomBytes(Link link) {
    PfcSpec thresholds = requireNonNull(pfc);
    Long headroom = thresholds.headroomBytes();
    if (givenBytes == null) {
      return requireNonNullElse(headroom, neededHeadroomBytes(link));
    }
    return Math.max(
        givenBytes - requireNonNull(thresholds.xoffBytes()), requireNonNullElse(headroom, 0L));
  }

  private Lane newPauseLane(Link link, int index) {
    PfcSpec thresholds = requireNonNull(pfc);
    long xoff = requireNonNull(thresholds.xoffBytes());
    long xon = requireNonNull(thresholds.xonBytes());
    long ownBytes = ownBytes(link, xoff);
    if (givenBytes == null && ownBytes < xoff) {
      xon = (long) ((double) xon * ownBytes / xoff);
      xoff = ownBytes;
    }
    return new PauseLane(link, index, xoff + headroomBytes(link), xoff, xon);
  }

  private long ownBytes(Link link, long switchBytes) {
    return link.to instanceof HostPort port
        ? Math.max(port.receiveBufferBytes(), leastBytes(largestFrameBytes))
        : switchBytes;
  }
}

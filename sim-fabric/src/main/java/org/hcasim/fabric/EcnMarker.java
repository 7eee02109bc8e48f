package org.hcasim.fabric;

import static java.util.Objects.requireNonNull;

import org.apache.commons.rng.UniformRandomProvider;

/** The switches' side of DCQCN: marks data packets by the depth of the queue that they leave. */
final class EcnMarker {
  private final long kminBytes;
  private final long kmaxBytes;
  private final double chancePerByte;
  private final UniformRandomProvider random;

  long marks;

  EcnMarker(EcnSpec spec, UniformRandomProvider random) {
    kminBytes = requireNonNull(spec.kminBytes());
    kmaxBytes = requireNonNull(spec.kmaxBytes());
    chancePerByte = spec.pmax() / Math.max(1, kmaxBytes - kminBytes);
    this.random = random;
  }

  /** Returns whether it marked the packet. */
  boolean consider(Packet packet, long queuedBytes) {
    if (queuedBytes > kminBytes
        && packet.kind == Packet.Kind.DATA
        && !packet.congestionMarked
        && (queuedBytes > kmaxBytes
            || random.nextDouble() < chancePerByte * (queuedBytes - kminBytes))) {
      packet.congestionMarked = true;
      marks++;
      return true;
    }
    return false;
  }
}

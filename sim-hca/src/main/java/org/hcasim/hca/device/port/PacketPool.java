package org.hcasim.hca.device.port;

import org.hcasim.core.Pool;
import org.hcasim.core.Scheduler;
import org.hcasim.hca.device.wire.RdmaPacket;

/**
 * The spare packets of one partition. A packet is taken where it is sent and given back where it
 * ends, so traffic in one direction fills one pool from another. That is why spares are limited.
 */
public final class PacketPool {
  private static final int MAX_SPARES = 4096;

  private final Pool<OutgoingPacket> packets = new Pool<>(OutgoingPacket::new, MAX_SPARES);

  private PacketPool() {}

  public static PacketPool of(Scheduler partition) {
    return partition.perPartition(PacketPool.class, PacketPool::new);
  }

  OutgoingPacket take() {
    OutgoingPacket packet = packets.take();
    packet.packetSource = null;
    packet.transmitter = null;
    return packet;
  }

  void give(RdmaPacket packet) {
    packets.give((OutgoingPacket) packet);
  }

  /** Packets taken less packets given. Only the sum over all partitions counts those in flight. */
  public long inUse() {
    return packets.inUse();
  }
}

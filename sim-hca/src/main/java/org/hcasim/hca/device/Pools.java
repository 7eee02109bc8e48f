package org.hcasim.hca.device;

import java.util.IdentityHashMap;
import org.hcasim.core.Pool;

/** The spare objects of one run. All its adapters share them, which keeps the few in use cached. */
final class Pools {
  final Pool<RdmaPacket> packets = new Pool<>(() -> new RdmaPacket(this));
  final Pool<Wqe> wqes = new Pool<>(Wqe::new);
  final Pool<Receive> receives = new Pool<>(Receive::new);
  final Pool<Response> responses = new Pool<>(Response::new);
  final Pool<DmaWrite> dmaWrites = new Pool<>(() -> new DmaWrite(this));
  final Pool<MmioWrite> mmioWrites = new Pool<>(() -> new MmioWrite(this));
  private final IdentityHashMap<AdapterSpec, Timing> timings = new IdentityHashMap<>();

  Timing timingOf(AdapterSpec spec) {
    return timings.computeIfAbsent(spec, Timing::of);
  }
}

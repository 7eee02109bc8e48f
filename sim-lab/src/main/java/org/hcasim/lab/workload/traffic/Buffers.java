package org.hcasim.lab.workload.traffic;

import java.util.Arrays;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.MemoryRegion;
import org.hcasim.lab.workload.spec.Op;
import org.jspecify.annotations.Nullable;

/** Registered memory, and where in it each message goes. */
final class Buffers {
  static final int CACHE_LINE_BYTES = 64;

  private final MemoryRegion[] regions;
  private final @Nullable UniformRandomProvider random;
  private final int slots;
  private MemoryRegion picked;

  private Buffers(MemoryRegion[] regions, @Nullable UniformRandomProvider random, int slots) {
    this.regions = regions;
    this.random = random;
    this.slots = slots;
    this.picked = regions[0];
  }

  /** Equal regions from {@code address} on. Without a stream, all messages go to the very start. */
  static Buffers of(
      Context context,
      long address,
      long regionBytes,
      int count,
      @Nullable UniformRandomProvider random) {
    MemoryRegion[] regions = new MemoryRegion[count];
    long strideBytes = Bytes.roundUp(regionBytes, CACHE_LINE_BYTES);
    Arrays.setAll(
        regions, i -> context.register(address + i * strideBytes, regionBytes, Access.ALL));
    return new Buffers(regions, random, 1);
  }

  /** New memory in which each of {@code slots} messages in a row has a place of its own. */
  static Buffers slotted(Context context, int slots, long slotBytes) {
    long bytes = slots * Bytes.roundUp(slotBytes, CACHE_LINE_BYTES);
    MemoryRegion region = context.register(context.memory().allocate(bytes), bytes, Access.ALL);
    return new Buffers(new MemoryRegion[] {region}, null, slots);
  }

  /** The address for this message, aligned for an atomic. Its keys are in {@link #region}. */
  long pick(long message, long bytes) {
    if (random == null) {
      return slots == 1
          ? picked.address()
          : picked.address() + message % slots * (picked.lengthBytes() / slots);
    }
    picked = regions[regions.length == 1 ? 0 : random.nextInt(regions.length)];
    long pitchBytes =
        bytes <= Op.ATOMIC_BYTES ? Op.ATOMIC_BYTES : Bytes.roundUp(bytes, CACHE_LINE_BYTES);
    long places = Math.max(1, picked.lengthBytes() / pitchBytes);
    return picked.address() + random.nextLong(places) * pitchBytes;
  }

  /** The region of the address last picked. */
  MemoryRegion region() {
    return picked;
  }
}

package org.hcasim.lab.workload.endpoint;

import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.apache.commons.rng.UniformRandomProvider;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.Context;
import org.hcasim.hca.verbs.MemoryRegion;
import org.jspecify.annotations.Nullable;

/** Registered memory, and where in it each message goes. */
public final class MessageBuffers {
  private static final int CACHE_LINE_BYTES = 64;

  private final MemoryRegion[] regions;
  private final @Nullable UniformRandomProvider random;
  private final long firstAddress;
  private final int slots;
  private final long slotBytes;
  private MemoryRegion picked;
  private @Nullable LongUnaryOperator allocator;

  private MessageBuffers(
      MemoryRegion[] regions,
      @Nullable UniformRandomProvider random,
      long firstAddress,
      int slots,
      long slotBytes) {
    this.regions = regions;
    this.random = random;
    this.firstAddress = firstAddress;
    this.slots = slots;
    this.slotBytes = slotBytes;
    this.picked = regions[0];
  }

  /** Messages take the slots from {@code address} on in turn, and then start again. */
  public static MessageBuffers inTurn(
      MemoryRegion region, long address, int slots, long slotBytes) {
    return new MessageBuffers(new MemoryRegion[] {region}, null, address, slots, slotBytes);
  }

  /** The same in newly allocated and registered memory, with each slot on a cache line. */
  public static MessageBuffers allocate(Context context, int slots, long messageBytes) {
    return allocate(context, context.memory()::allocate, slots, messageBytes);
  }

  private static MessageBuffers allocate(
      Context context, LongUnaryOperator allocator, int slots, long messageBytes) {
    long slotBytes = wholeLines(messageBytes);
    long bytes = slots * slotBytes;
    MemoryRegion region = context.register(allocator.applyAsLong(bytes), bytes, Access.ALL);
    return inTurn(region, region.address(), slots, slotBytes);
  }

  /** Says how to get the address of more bytes of the memory that these buffers lie in. */
  public MessageBuffers extendedBy(LongUnaryOperator sameMemory) {
    allocator = sameMemory;
    return this;
  }

  /** New buffers in the same socket or GPU as these. */
  public MessageBuffers allocateBeside(Context context, int newSlots, long messageBytes) {
    LongUnaryOperator sameMemory = allocator == null ? context.memory()::allocate : allocator;
    return allocate(context, sameMemory, newSlots, messageBytes).extendedBy(sameMemory);
  }

  /** Each message goes to a random place in a random region. */
  public static MessageBuffers atRandom(MemoryRegion[] regions, UniformRandomProvider random) {
    return new MessageBuffers(regions, random, 0, 0, 0);
  }

  /** The same memory for another host to name. Random places come from that host's own stream. */
  public MessageBuffers forPeer(MessageBuffers peersOwn) {
    return random == null ? this : atRandom(regions, Objects.requireNonNull(peersOwn.random));
  }

  /** Rounds up to whole cache lines. */
  public static long wholeLines(long bytes) {
    return Bytes.roundUp(bytes, CACHE_LINE_BYTES);
  }

  /** The address for this message, aligned for an atomic. Its keys are in {@link #region}. */
  public long pick(long message, long bytes) {
    if (random == null) {
      return slots == 1 ? firstAddress : firstAddress + message % slots * slotBytes;
    }
    picked = regions[regions.length == 1 ? 0 : random.nextInt(regions.length)];
    long pitchBytes = bytes <= Long.BYTES ? Long.BYTES : wholeLines(bytes);
    long places = Math.max(1, picked.lengthBytes() / pitchBytes);
    return picked.address() + random.nextLong(places) * pitchBytes;
  }

  /** The region of the address last picked. */
  public MemoryRegion region() {
    return picked;
  }
}

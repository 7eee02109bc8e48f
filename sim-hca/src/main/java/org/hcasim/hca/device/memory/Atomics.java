package org.hcasim.hca.device.memory;

import java.util.Arrays;
import java.util.Objects;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Server;
import org.hcasim.hca.device.key.DmaTarget;
import org.hcasim.hca.device.key.KeyView;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.host.bus.Bus;
import org.hcasim.hca.verbs.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * The responder's atomics. Each is a read and a write over the bus under a lock chosen by address,
 * so atomics on one word, or from one QP, follow each other a bus round trip apart; others overlap.
 */
public final class Atomics implements DmaTarget {
  private final Scheduler scheduler;
  private final HostMemory memory;
  private final Bus bus;
  private final MemoryCaches caches;
  private final int lockCount;
  private final long heldPs;
  private final byte[] word = new byte[RdmaPacket.ATOMIC_BYTES];
  private @Nullable Server[] locks = new Server[0];

  public Atomics(
      Scheduler scheduler,
      HostMemory memory,
      Bus bus,
      MemoryCaches caches,
      int lockCount,
      long atomicPs) {
    this.scheduler = scheduler;
    this.memory = memory;
    this.bus = bus;
    this.caches = caches;
    this.lockCount = lockCount;
    this.heldPs = 2 * bus.oneWayPs() + atomicPs;
  }

  /** Changes the word in memory, and returns what it held. */
  public long execute(RdmaPacket request, KeyView key) {
    long offset = request.remoteAddress - key.startAddress();
    key.mapping().gather(offset, word, 0, word.length);
    long old = Bytes.getLongLe(word, 0);
    long operand = request.rare().compareAdd;
    long swapped = old == operand ? request.rare().swap : old;
    Bytes.putLongLe(
        word, 0, request.verb() == Opcode.ATOMIC_FETCH_AND_ADD ? old + operand : swapped);
    key.mapping().scatter(offset, word, 0, word.length, this);
    return old;
  }

  /**
   * Adds an atomic's lock and bus traffic to the pass that makes its response, and returns when it
   * is done. It follows the one before it on its QP, which is done at {@code previousPs}.
   */
  public long time(Pass pass, KeyView key, long address, long previousPs) {
    if (locks.length == 0) {
      locks = new Server[lockCount];
    }
    int index = (int) (address / word.length) & (locks.length - 1);
    Server lock = Objects.requireNonNullElseGet(locks[index], Server::new);
    locks[index] = lock;
    long nowPs = scheduler.nowPs();
    caches.touch(pass, key, address, word.length);
    long readPs = bus.readControl(word.length);
    bus.writeControl(word.length, nowPs);
    long hostAddress = key.mapping().addressOf(address - key.startAddress());
    long lockedPs = heldPs + bus.path().furtherRoundTripPs(hostAddress);
    long donePs = Math.max(lock.reserve(nowPs, lockedPs), previousPs + lockedPs);
    pass.delay(Math.max(readPs, donePs) - nowPs);
    return donePs;
  }

  public long busiestLockPs() {
    long nowPs = scheduler.nowPs();
    return Arrays.stream(locks)
        .filter(Objects::nonNull)
        .mapToLong(lock -> lock.busyPs(nowPs))
        .max()
        .orElse(0);
  }

  @Override
  public void write(long address, byte @Nullable [] bytes, int from, int lengthBytes) {
    if (bytes != null) {
      memory.write(address, bytes, from, lengthBytes);
      memory.announceWrite(address, lengthBytes);
    }
  }
}

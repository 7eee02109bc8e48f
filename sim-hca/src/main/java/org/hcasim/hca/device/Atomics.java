package org.hcasim.hca.device;

import java.util.Arrays;
import java.util.Objects;
import org.hcasim.core.Server;
import org.hcasim.hca.device.key.DmaTarget;
import org.hcasim.hca.device.key.KeyView;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * The responder's atomics. Each is a read and a write over the bus under a lock chosen by address,
 * so atomics on one word, or from one QP, follow each other a bus round trip apart; others overlap.
 */
final class Atomics implements DmaTarget {
  private final Device device;
  private final byte[] word = new byte[Transport.ATOMIC_BYTES];
  private @Nullable Server[] locks = new Server[0];

  Atomics(Device device) {
    this.device = device;
  }

  /** Changes the word in memory, and returns what it held. */
  long execute(RdmaPacket request) {
    KeyView key = request.extension().checkedKey;
    long offset = request.remoteAddress - key.startAddress();
    key.mapping().gather(offset, word, 0, word.length);
    long old = Bytes.getLongLe(word, 0);
    long operand = request.extension().compareAdd;
    long swapped = old == operand ? request.extension().swap : old;
    Bytes.putLongLe(
        word, 0, request.opcode == Opcode.ATOMIC_FETCH_AND_ADD ? old + operand : swapped);
    key.mapping().scatter(offset, word, 0, word.length, this);
    return old;
  }

  /**
   * Adds an atomic's lock and bus traffic to the pass that makes its response, and returns when it
   * is done. It follows the one before it on its QP, which is done at {@code previousPs}.
   */
  long time(KeyView key, long address, long previousPs) {
    if (locks.length == 0) {
      locks = new Server[device.spec.atomicLocks()];
    }
    int index = (int) (address / Transport.ATOMIC_BYTES) & (locks.length - 1);
    Server lock = Objects.requireNonNullElseGet(locks[index], Server::new);
    locks[index] = lock;
    long nowPs = device.scheduler.nowPs();
    device.caches.touchMemory(key, address, word.length);
    long heldPs = 2 * device.bus.oneWayPs() + device.timing.atomicPs();
    long readPs = device.bus.readControl(word.length);
    device.bus.writeControl(word.length, nowPs);
    long donePs = Math.max(lock.reserve(nowPs, heldPs), previousPs + heldPs);
    device.pass.delay(Math.max(readPs, donePs) - nowPs);
    return donePs;
  }

  long busiestLockPs() {
    long nowPs = device.scheduler.nowPs();
    return Arrays.stream(locks)
        .filter(Objects::nonNull)
        .mapToLong(lock -> lock.busyPs(nowPs))
        .max()
        .orElse(0);
  }

  @Override
  public void write(long address, byte @Nullable [] bytes, int from, int lengthBytes) {
    if (bytes != null) {
      device.memory.write(address, bytes, from, lengthBytes);
      device.memory.announceWrite(address, lengthBytes);
    }
  }
}

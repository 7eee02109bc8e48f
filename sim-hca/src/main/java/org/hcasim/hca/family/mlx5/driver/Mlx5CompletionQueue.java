package org.hcasim.hca.family.mlx5.driver;

import org.hcasim.hca.driver.BaseCompletionQueue;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.driver.RingHistory;
import org.hcasim.hca.family.mlx5.device.Mlx5CompletionWriter;
import org.hcasim.hca.family.mlx5.layout.Mlx5Cqe;
import org.hcasim.hca.family.mlx5.layout.Mlx5Doorbell;
import org.hcasim.hca.family.mlx5.layout.RingBuffer;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.WorkCompletion;
import org.jspecify.annotations.Nullable;

/**
 * The driver's side of a CQ. Polling updates the doorbell record; only arming makes an MMIO store.
 */
final class Mlx5CompletionQueue extends BaseCompletionQueue {
  private record Ring(RingBuffer buffer, int entries) {}

  private final Mlx5Context driver;
  private final RingHistory<Ring> rings;
  private final long recordAddress;
  private final byte[] entry;
  private final Mlx5CqeReader reader;
  private int consumed;
  private int eventsTaken;

  Mlx5CompletionQueue(Mlx5Context driver, int entries) {
    super(driver.platform, driver.platform.firmware().newCqNumber());
    this.driver = driver;
    this.entry = new byte[driver.options.cqeBytes()];
    this.rings = new RingHistory<>(allocate(entries), ring -> ring.buffer().free());
    this.recordAddress = platform.memory().allocateLine();
    this.reader = new Mlx5CqeReader(driver, entry);
    platform
        .firmware()
        .createCq(
            number(),
            new Mlx5CompletionWriter(rings.current().buffer(), entry.length, recordAddress),
            this::interrupted);
  }

  /** The number of entries in the ring of a CQ for this many completions. */
  static int entriesFor(int completions, Mlx5Options options) {
    int limit = options.maxCqe();
    if (completions < 1 || completions > limit) {
      throw Refusals.invalid(
          "cq.entries is "
              + completions
              + ", which is not a size that a CQ can have; 1 to "
              + limit
              + " fits");
    }
    return (int) Bytes.powerOfTwo(completions + 1L);
  }

  private Ring allocate(int entries) {
    int bytes = entries * entry.length;
    RingBuffer buffer = new RingBuffer(platform.memory(), driver.allocateRing(bytes), bytes);
    watchRing(buffer.address(), bytes);
    return new Ring(buffer, entries);
  }

  RingPlacement placement() {
    return RingPlacement.alone(rings.current().buffer(), entry.length, recordAddress);
  }

  @Override
  public int grantedEntries() {
    return rings.current().entries() - 1;
  }

  @Override
  public long ringBytes() {
    return rings.current().buffer().bytes();
  }

  @Override
  protected void replaceRing(int completions) {
    int entries = entriesFor(completions, driver.options);
    Mlx5CompletionWriter writer = (Mlx5CompletionWriter) platform.firmware().writerOf(number());
    checkRoom(entries - 1, writer.unconsumed());
    rings.replace(allocate(entries), writer.produced());
    writer.moveTo(rings.current().buffer());
  }

  @Override
  protected int readCompletions(WorkCompletion[] completions, int max) {
    int before = consumed;
    int polled = 0;
    while (polled < max && isValid(consumed)) {
      load(consumed);
      Mlx5CqeReader.Outcome outcome = reader.read(completions[polled]);
      if (outcome == Mlx5CqeReader.Outcome.UNPLACEABLE) {
        // Return the good completions first. The next poll reads this entry again, and fails.
        if (polled == 0) {
          consumed++;
          polled = -1;
        }
        break;
      }
      consumed++;
      polled += outcome == Mlx5CqeReader.Outcome.COMPLETION ? 1 : 0;
    }
    if (consumed != before) {
      storeConsumed();
    }
    return polled;
  }

  /** Removes a QP's unpolled entries, and closes the gaps by moving the older ones up. */
  void clean(int userIndex, @Nullable Mlx5SharedReceiveQueue srq) {
    int end = consumed;
    while (end - consumed <= grantedEntries() && isValid(end)) {
      end++;
    }
    int removed = 0;
    for (int count = end - 1; count - consumed >= 0; count--) {
      load(count);
      if (reader.discardFor(userIndex, srq)) {
        removed++;
      } else if (removed > 0) {
        int last = entry.length - 1;
        Ring ring = rings.of(count + removed);
        entry[last] =
            (byte)
                ((entry[last] & ~Mlx5Cqe.OWNER) | Mlx5Cqe.owner(count + removed, ring.entries()));
        ring.buffer().write((count + removed) * entry.length, entry, entry.length);
      }
    }
    consumed += removed;
    storeConsumed();
  }

  /**
   * A real driver initializes every entry as INVALID. Here an entry that was never written, and so
   * has QP number 0, counts as invalid, so that a large idle CQ uses no memory.
   */
  private boolean isValid(int count) {
    Ring ring = rings.of(count);
    long lastWord = ring.buffer().getLong((count + 1) * entry.length - Long.BYTES);
    int last = (int) lastWord & 0xff;
    return lastWord != 0
        && last >>> 4 != Mlx5Cqe.INVALID
        && (last & Mlx5Cqe.OWNER) == Mlx5Cqe.owner(count, ring.entries());
  }

  private void load(int count) {
    rings.of(count).buffer().read(count * entry.length, entry, entry.length);
  }

  private void storeConsumed() {
    rings.forgetBefore(consumed);
    platform
        .memory()
        .writeInt(
            recordAddress + Mlx5Doorbell.CONSUMER_COUNT, consumed & Mlx5Doorbell.CONSUMER_MASK);
  }

  @Override
  protected void ringArm(boolean solicitedOnly) {
    int armWord = Mlx5Doorbell.armWord(eventsTaken, solicitedOnly, consumed);
    platform.memory().writeInt(recordAddress + Mlx5Doorbell.ARM_WORD, armWord);
    platform.cpu().chargeDoorbell();
    driver
        .registers
        .armingPage()
        .write64(Mlx5Doorbell.ARM_CQ, (long) armWord << Integer.SIZE | number());
  }

  @Override
  protected void eventTaken() {
    eventsTaken++;
  }

  @Override
  protected void freeMemory() {
    rings.freeAll();
    platform.memory().freeLine(recordAddress);
  }
}

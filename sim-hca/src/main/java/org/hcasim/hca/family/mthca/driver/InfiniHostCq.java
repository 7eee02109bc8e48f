package org.hcasim.hca.family.mthca.driver;

import java.util.function.Predicate;
import org.hcasim.hca.driver.BaseCompletionQueue;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.driver.RingHistory;
import org.hcasim.hca.family.mthca.layout.MthcaCqe;
import org.hcasim.hca.family.mthca.layout.MthcaDoorbell;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;

/**
 * The part of a CQ that all three drivers share. An owner byte in each CQE says whether the adapter
 * or software owns it.
 */
public abstract class InfiniHostCq extends BaseCompletionQueue {
  /** What a poll returns for a CQE that matches no known QP or WQE. */
  private static final int POLL_ERROR = -2;

  /** The outcome of reading a CQE. */
  protected enum Outcome {
    CONSUMED,
    /** The CQE has been rewritten to report the next WQE, and software still owns it. */
    RECYCLED,
    /** The CQE matches no request. It is consumed, and the poll fails. */
    UNPLACED
  }

  private record Ring(RingMemory buffer, int entries) {}

  protected final MthcaContext adapter;
  protected final HostMemory memory;
  private final RingHistory<Ring> rings;
  private final byte[] cqe = new byte[MthcaCqe.BYTES];
  private int consumerIndex;

  protected InfiniHostCq(MthcaContext adapter, int entries) {
    super(adapter.platform(), adapter.platform().firmware().newCqNumber());
    this.adapter = adapter;
    this.memory = adapter.memory();
    this.rings = new RingHistory<>(allocate(entries), ring -> ring.buffer().free(adapter.memory()));
  }

  private Ring allocate(int entries) {
    RingMemory buffer = adapter.allocateBuffer(entries * MthcaCqe.BYTES);
    for (int index = 0; index < entries; index++) {
      memory.writeByte(
          buffer.address(index * MthcaCqe.BYTES) + MthcaCqe.OWNER, MthcaCqe.OWNED_BY_ADAPTER);
    }
    for (int at = 0; at < buffer.lengthBytes(); at += buffer.contiguousBytes(at)) {
      watchRing(buffer.address(at), buffer.contiguousBytes(at));
    }
    return new Ring(buffer, entries);
  }

  /** The number of entries in the ring of a CQ for this many completions. */
  public static int entriesFor(int completions, MthcaContext adapter) {
    int most = adapter.limits().maxCompletions();
    Refusals.checkRange("cq.entries", completions, 1, most, adapter.limits().generation().title());
    return (int) Bytes.powerOfTwo(completions + 1L);
  }

  /** Turns the CQE at the consumer index into a completion. */
  protected abstract Outcome complete(byte[] entry, WorkCompletion completion);

  protected abstract void handBack(long entryAddress);

  /** Tells the adapter that the consumer index has moved by this many. */
  protected void announceConsumed(int count) {
    ringTavor(MthcaDoorbell.TAVOR_CONSUME, count - 1);
  }

  /** Called when a poll finds no more CQEs. */
  protected void foundEmpty() {}

  protected final void createOnAdapter(int consumerRecord) {
    int bufferKey = adapter.commands().registerBuffer(buffer());
    adapter
        .commands()
        .createCq(
            number(), bufferKey, rings.current().entries(), consumerRecord, this::interrupted);
  }

  @Override
  protected final void replaceRing(int completions) {
    int entries = entriesFor(completions, adapter);
    int produced = adapter.commands().queryCqProducer(number());
    checkRoom(entries - 1, Integer.toUnsignedLong(produced - consumerIndex));
    rings.replace(allocate(entries), produced);
    adapter.commands().resizeCq(number(), adapter.commands().registerBuffer(buffer()), entries);
  }

  @Override
  public final int grantedEntries() {
    return rings.current().entries() - 1;
  }

  @Override
  public final long ringBytes() {
    return buffer().lengthBytes();
  }

  public final RingMemory buffer() {
    return rings.current().buffer();
  }

  /** The number of CQEs consumed. It does not wrap at the end of the ring. */
  public final int consumerIndex() {
    return consumerIndex;
  }

  @Override
  protected final int readCompletions(WorkCompletion[] completions, int max) {
    int start = consumerIndex;
    int polled = 0;
    Outcome outcome = Outcome.CONSUMED;
    for (; polled < max && outcome != Outcome.UNPLACED; polled++) {
      if (!isSoftwareOwned(consumerIndex)) {
        foundEmpty();
        break;
      }
      outcome = complete(entry(consumerIndex), completions[polled]);
      if (outcome != Outcome.RECYCLED) {
        handBack(address(consumerIndex++));
      }
    }
    if (consumerIndex != start) {
      rings.forgetBefore(consumerIndex);
      announceConsumed(consumerIndex - start);
    }
    return outcome == Outcome.UNPLACED ? POLL_ERROR : polled;
  }

  @Override
  protected void ringArm(boolean solicitedOnly) {
    ringTavor(
        solicitedOnly ? MthcaDoorbell.TAVOR_ARM_SOLICITED : MthcaDoorbell.TAVOR_ARM_NEXT,
        MthcaDoorbell.TAVOR_NO_PARAMETER);
  }

  protected final void ringTavor(int command, int parameter) {
    adapter.ring(MthcaDoorbell.CQ_REGISTER, MthcaDoorbell.cq(0, command, number(), parameter));
  }

  /**
   * Rewrites the error CQE at the consumer index so that it reports the next WQE as flushed. That
   * is not done if there is no next WQE, or if the adapter had not been told of it.
   *
   * @param nextWqeWord the offset and size of the next WQE; the size is 0 if there is none
   * @param nextIsRung whether the next WQE had its own doorbell
   */
  protected final Outcome recycle(byte[] entry, int nextWqeWord, boolean nextIsRung) {
    int doorbellsLeft = Bytes.getShort(entry, MthcaCqe.DOORBELL_COUNT) - (nextIsRung ? 1 : 0);
    if ((nextWqeWord & MthcaWqe.SIZE_MASK) == 0 || doorbellsLeft < 0) {
      return Outcome.CONSUMED;
    }
    entry[MthcaCqe.SYNDROME] = (byte) MthcaCqe.syndrome(Status.WR_FLUSH_ERR);
    Bytes.putShort(entry, MthcaCqe.DOORBELL_COUNT, doorbellsLeft);
    Bytes.putInt(entry, MthcaCqe.WQE, nextWqeWord);
    memory.write(address(consumerIndex), entry, 0, MthcaCqe.BYTES);
    return Outcome.RECYCLED;
  }

  /** How many entries software owns, from the consumer index on. */
  protected final int waitingEntries() {
    int count = 0;
    while (count < grantedEntries() && isSoftwareOwned(consumerIndex + count)) {
      count++;
    }
    return count;
  }

  /** Returns a copy of an entry, which is valid until the next call. */
  protected final byte[] entry(int index) {
    memory.read(address(index), cqe, 0, MthcaCqe.BYTES);
    return cqe;
  }

  /**
   * Tests the unpolled entries, newest first, and removes those that match. Older entries move up
   * to close the gaps.
   */
  protected final void dropEntries(Predicate<byte[]> takes) {
    int dropped = 0;
    for (int i = waitingEntries() - 1; i >= 0; i--) {
      if (takes.test(entry(consumerIndex + i))) {
        dropped++;
      } else if (dropped > 0) {
        memory.write(address(consumerIndex + i + dropped), cqe, 0, MthcaCqe.BYTES);
      }
    }
    for (int i = 0; i < dropped; i++) {
      handBack(address(consumerIndex++));
    }
    if (dropped > 0) {
      announceConsumed(dropped);
    }
  }

  @Override
  protected void freeMemory() {
    rings.freeAll();
  }

  private boolean isSoftwareOwned(int index) {
    // A freed ring reads as zeros, which would make every entry software's.
    return !users().isDestroyed()
        && (memory.readByte(address(index) + MthcaCqe.OWNER) & MthcaCqe.OWNED_BY_ADAPTER) == 0;
  }

  private long address(int index) {
    Ring ring = rings.of(index);
    return ring.buffer().address((index & (ring.entries() - 1)) * MthcaCqe.BYTES);
  }
}

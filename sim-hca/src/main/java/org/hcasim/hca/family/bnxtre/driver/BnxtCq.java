package org.hcasim.hca.family.bnxtre.driver;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.hcasim.hca.driver.BaseCompletionQueue;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.driver.RingHistory;
import org.hcasim.hca.family.bnxtre.layout.BnxtCommands;
import org.hcasim.hca.family.bnxtre.layout.BnxtCqe;
import org.hcasim.hca.family.bnxtre.layout.BnxtDoorbell;
import org.hcasim.hca.family.bnxtre.layout.BnxtOptions;
import org.hcasim.hca.family.bnxtre.layout.BnxtWqe;
import org.hcasim.hca.family.bnxtre.layout.PageList;
import org.hcasim.hca.family.bnxtre.layout.RingIndex;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.WorkCompletion;

/**
 * A completion queue. The user driver makes the ring twice as large as requested if it can, and
 * then rings the consumer doorbell only once for each half of the ring.
 */
public final class BnxtCq extends BaseCompletionQueue {
  /** {@code firstCount} is the count of the CQE that the adapter writes to it first. */
  private record Ring(
      int granted, boolean deferred, int entries, HardwareQueue queue, long firstCount) {
    BnxtCommands.Queue command() {
      PageList list = queue.list();
      return new BnxtCommands.Queue(list.root(), list.cqEncoding(), entries, BnxtCqe.BYTES);
    }
  }

  private final BnxtContext context;
  private final HostMemory memory;
  private final DoorbellPages doorbells;
  private final QpHandles handles;
  private final BnxtCqeReader reader;
  private final byte[] cqe = new byte[BnxtCqe.BYTES];

  /** The QPs in the error state that may still have requests to flush to this CQ. */
  private final Set<BnxtQp> flushing = new LinkedHashSet<>();

  private final RingHistory<Ring> rings;
  private RingIndex consumer;
  private long consumed;
  private int unannounced;

  /** The address of the CQE that was loaded last. */
  private long loadedAddress;

  BnxtCq(BnxtContext context, QpHandles handles, int cqn, int asked) {
    super(context.platform(), cqn);
    this.context = context;
    this.memory = context.memory();
    this.doorbells = context.doorbells();
    this.handles = handles;
    this.rings = new RingHistory<>(allocate(asked, 0), ring -> ring.queue().free(memory));
    this.consumer = new RingIndex(rings.current().entries());
    this.reader = new BnxtCqeReader(context.kernel());
    context.commands().createCq(cqn, rings.current().command(), this::interrupted);
  }

  private Ring allocate(int asked, long firstCount) {
    BnxtOptions options = context.options();
    boolean deferred = !context.kernel() && 2 * asked < options.maxCqe();
    int entries = Math.min(options.depth((deferred ? 2 * asked : asked) + 1), options.maxCqe() + 1);
    HardwareQueue queue = context.allocate(entries, BnxtCqe.BYTES);
    int ringBytes = entries * BnxtCqe.BYTES;
    for (int offset = 0; offset < ringBytes; offset += queue.pageBytes()) {
      watchRing(queue.address(offset), Math.min(queue.pageBytes(), ringBytes - offset));
    }
    return new Ring(asked, deferred, entries, queue, firstCount);
  }

  @Override
  protected void replaceRing(int asked) {
    Refusals.checkRange("cq.entries", asked, 1, context.options().maxCqe());
    long produced = context.commands().queryCqProducer(number());
    checkRoom(asked, produced - consumed);
    int unpolled = (int) (produced - consumed);
    rings.replace(allocate(asked, produced), (int) produced);
    rings.forgetBefore((int) consumed);
    consumer = RingIndex.before(rings.current().entries(), unpolled);
    unannounced = 0;
    context.commands().resizeCq(number(), rings.current().command(), unpolled);
  }

  @Override
  protected int readCompletions(WorkCompletion[] completions, int max) {
    reader.begin(completions, max);
    boolean unplaced = false;
    while (!reader.isFull() && !unplaced && load(consumer, consumed)) {
      long handle = Bytes.getLongLe(cqe, handleOffset());
      BnxtQp qp = handles.find(handle);
      // A handle of zero marks a CQE whose QP was reset.
      unplaced = qp == null && handle != 0;
      if ((unplaced && reader.count() > 0) || (qp != null && !reader.read(cqe, qp))) {
        break;
      }
      clearHandle();
      consumed++;
      consumer.advance(1);
      if (++unannounced >= rings.current().entries() / 2 && rings.current().deferred()) {
        announce();
      }
    }
    rings.forgetBefore((int) consumed);
    if (unannounced > 0 && !rings.current().deferred()) {
      announce();
    }
    if (!flushing.isEmpty() && !unplaced) {
      reportFlushed();
    }
    return unplaced && reader.count() == 0 ? -1 : reader.count();
  }

  /**
   * From now on, each poll reports the QP's remaining requests as flushed, after the adapter's
   * CQEs.
   */
  void flush(BnxtQp qp) {
    flushing.add(qp);
    wakePollers();
  }

  /** Drops all unreported completions of a QP that is being reset. */
  void forget(BnxtQp qp) {
    flushing.remove(qp);
    voidCqes(qp);
  }

  /** Marks a QP's unpolled CQEs as void, and frees the SRQ entries that they name. */
  void voidCqes(BnxtQp qp) {
    RingIndex place = consumer.copy();
    for (int seen = 0;
        seen < rings.current().entries() && load(place, consumed + seen);
        seen++, place.advance(1)) {
      if (Bytes.getLongLe(cqe, handleOffset()) == qp.handle) {
        clearHandle();
        int tag = Bytes.getIntLe(cqe, BnxtCqe.TAG) & BnxtWqe.ID_MASK;
        if (qp.isOnSrq() && BnxtCqe.isReceive(type()) && qp.receives().expects(tag)) {
          qp.receives().retire(tag);
        }
      }
    }
  }

  private void reportFlushed() {
    for (Iterator<BnxtQp> qps = flushing.iterator(); qps.hasNext() && !reader.isFull(); ) {
      BnxtQp qp = qps.next();
      if ((qp.sendCq != this || !qp.flushesSends || reader.flushSends(qp))
          && (qp.receiveCq != this || !qp.flushesReceives || reader.flushReceives(qp))) {
        qps.remove();
      }
    }
  }

  /** Reads the CQE with this index and count, if its phase bit shows that it is new. */
  private boolean load(RingIndex place, long count) {
    Ring ring = rings.of((int) count);
    int index = place.index();
    int epoch = place.epoch();
    if (count < rings.current().firstCount()) {
      // Until the earlier rings are empty, place counts up to the start of the current one.
      long written = count - ring.firstCount();
      index = (int) (written % ring.entries());
      epoch = (int) (written / ring.entries()) & 1;
    }
    loadedAddress = ring.queue().address(index * BnxtCqe.BYTES);
    if ((memory.readByte(loadedAddress + BnxtCqe.TYPE_AND_PHASE) & BnxtCqe.PHASE) == epoch) {
      return false;
    }
    memory.read(loadedAddress, cqe, 0, BnxtCqe.BYTES);
    return true;
  }

  private int type() {
    return BnxtCqe.type(Bytes.getByte(cqe, BnxtCqe.TYPE_AND_PHASE));
  }

  private int handleOffset() {
    return BnxtCqe.handleOffset(type());
  }

  private void clearHandle() {
    memory.writeLongLe(loadedAddress + handleOffset(), 0);
  }

  private void announce() {
    unannounced = 0;
    doorbells.ring(consumer.doorbell(BnxtDoorbell.CQ_CONSUMED, number()));
  }

  @Override
  protected void ringArm(boolean solicitedOnly) {
    doorbells.ring(
        consumer.doorbell(
            solicitedOnly ? BnxtDoorbell.ARM_SOLICITED : BnxtDoorbell.ARM_ALL, number()));
  }

  @Override
  public int grantedEntries() {
    return rings.current().granted();
  }

  @Override
  public long ringBytes() {
    return rings.current().queue().lengthBytes();
  }

  public int entries() {
    return rings.current().entries();
  }

  public HardwareQueue queue() {
    return rings.current().queue();
  }

  @Override
  protected void freeMemory() {
    rings.freeAll();
  }
}

package org.hcasim.hca.family.bnxtre.driver;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.hcasim.hca.driver.BaseCompletionQueue;
import org.hcasim.hca.driver.Refusals;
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
  /** Where a CQE is, and the epoch of its place in the ring. */
  private record Slot(long address, int epoch) {}

  private record Ring(int granted, boolean deferred, int entries, HardwareQueue queue) {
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

  private Ring ring;
  private RingIndex consumer;
  private long consumed;
  private int unannounced;

  /** The address of the CQE that was loaded last. */
  private long loadedAddress;

  /** The CQEs that were unpolled at the last resize. They stay where the adapter wrote them. */
  private List<Slot> leftovers = List.of();

  private long leftoversEnd;

  /** The rings that those lie in. */
  private List<HardwareQueue> earlierQueues = List.of();

  BnxtCq(BnxtContext context, QpHandles handles, int cqn, int asked) {
    super(context.platform(), cqn);
    this.context = context;
    this.memory = context.memory();
    this.doorbells = context.doorbells();
    this.handles = handles;
    this.ring = allocate(asked);
    this.consumer = new RingIndex(ring.entries());
    this.reader = new BnxtCqeReader(context.kernel());
    context.commands().createCq(cqn, ring.command(), this::interrupted);
  }

  private Ring allocate(int asked) {
    BnxtOptions options = context.options();
    boolean deferred = !context.kernel() && 2 * asked < options.maxCqe();
    int entries = Math.min(options.depth((deferred ? 2 * asked : asked) + 1), options.maxCqe() + 1);
    HardwareQueue queue = context.allocate(entries, BnxtCqe.BYTES);
    int ringBytes = entries * BnxtCqe.BYTES;
    for (int offset = 0; offset < ringBytes; offset += queue.pageBytes()) {
      watchRing(queue.address(offset), Math.min(queue.pageBytes(), ringBytes - offset));
    }
    return new Ring(asked, deferred, entries, queue);
  }

  @Override
  protected void replaceRing(int asked) {
    Refusals.checkRange("cq.entries", asked, 1, context.options().maxCqe());
    long produced = context.commands().queryCqProducer(number());
    checkRoom(asked, produced - consumed);
    List<Slot> unpolled = new ArrayList<>();
    RingIndex place = consumer.copy();
    for (long count = consumed; count < produced; count++, place.advance(1)) {
      unpolled.add(
          count < leftoversEnd ? leftover(count) : new Slot(address(place), place.epoch()));
    }
    earlierQueues = Stream.concat(earlierQueues.stream(), Stream.of(ring.queue())).toList();
    if (unpolled.isEmpty()) {
      freeEarlierQueues();
    }
    leftovers = unpolled;
    leftoversEnd = produced;
    ring = allocate(asked);
    consumer = RingIndex.before(ring.entries(), unpolled.size());
    unannounced = 0;
    context.commands().resizeCq(number(), ring.command(), unpolled.size());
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
      if (++unannounced >= ring.entries() / 2 && ring.deferred()) {
        announce();
      }
    }
    if (unannounced > 0 && !ring.deferred()) {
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
        seen < ring.entries() && load(place, consumed + seen);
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
    loadedAddress = count < leftoversEnd ? leftover(count).address() : address(place);
    int epoch = count < leftoversEnd ? leftover(count).epoch() : place.epoch();
    if ((memory.readByte(loadedAddress + BnxtCqe.TYPE_AND_PHASE) & BnxtCqe.PHASE) == epoch) {
      return false;
    }
    memory.read(loadedAddress, cqe, 0, BnxtCqe.BYTES);
    return true;
  }

  private long address(RingIndex place) {
    return ring.queue().address(place.index() * BnxtCqe.BYTES);
  }

  private Slot leftover(long count) {
    return leftovers.get(leftovers.size() - (int) (leftoversEnd - count));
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
    return ring.granted();
  }

  @Override
  public long ringBytes() {
    return ring.queue().lengthBytes();
  }

  public int entries() {
    return ring.entries();
  }

  public HardwareQueue queue() {
    return ring.queue();
  }

  @Override
  protected void freeMemory() {
    freeEarlierQueues();
    ring.queue().free(memory);
  }

  private void freeEarlierQueues() {
    earlierQueues.forEach(queue -> queue.free(memory));
    earlierQueues = List.of();
  }
}

package org.hcasim.hca.family.bnxtre.device;

import static org.hcasim.hca.host.Bytes.putInt;
import static org.hcasim.hca.host.Bytes.putIntLe;
import static org.hcasim.hca.host.Bytes.putLongLe;
import static org.hcasim.hca.host.Bytes.putShortLe;

import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.CompletionWriter;
import org.hcasim.hca.device.format.RingCost;
import org.hcasim.hca.family.bnxtre.layout.BnxtCommands;
import org.hcasim.hca.family.bnxtre.layout.BnxtCqe;
import org.hcasim.hca.family.bnxtre.layout.BnxtWqe;
import org.hcasim.hca.family.bnxtre.layout.PageList;
import org.hcasim.hca.family.bnxtre.layout.RingIndex;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.Opcode;

/**
 * Writes CQEs, and follows the consumer index in the CQ's doorbells. The phase bit is 1 on the
 * first pass through the ring.
 */
final class BnxtCompletionWriter implements CompletionWriter {
  private PagedRing pages;
  private int entries;
  private RingIndex producer;
  private RingIndex consumer;
  private long written;
  private long consumed;

  BnxtCompletionWriter(HostMemory memory, BnxtCommands.Queue ring) {
    moveTo(memory, ring, 0);
  }

  /** See {@link BnxtCommands#resizeCq}. */
  void moveTo(HostMemory memory, BnxtCommands.Queue ring, int unpolled) {
    pages = new PagedRing(memory, PageList.fromCqEncoding(ring.root(), ring.encoding()));
    entries = ring.entries();
    producer = new RingIndex(entries);
    consumer = RingIndex.before(entries, unpolled);
    consumed = written - unpolled;
  }

  long written() {
    return written;
  }

  /** Every CQ doorbell carries the consumer index, even one that arms the CQ. */
  void rung(long doorbell) {
    consumed += consumer.follow(doorbell, unconsumed());
  }

  @Override
  public int entryBytes() {
    return BnxtCqe.BYTES;
  }

  @Override
  public int unconsumed() {
    return (int) (written - consumed);
  }

  @Override
  public boolean isFull() {
    return unconsumed() >= entries;
  }

  @Override
  public long encode(Completion completion, byte[] entry, RingCost cost) {
    boolean receive = completion.kind == Completion.Kind.RECEIVE;
    int type = completion.kind == Completion.Kind.TERMINAL ? BnxtCqe.TERMINAL : BnxtCqe.SEND;
    int marks = producer.epoch() ^ BnxtCqe.PHASE;
    if (receive) {
      type = completion.qpType.isDatagram() ? BnxtCqe.UD_RECEIVE : BnxtCqe.RC_RECEIVE;
      encodeReceive(completion, entry);
    } else {
      putShortLe(entry, BnxtCqe.SQ_INDEX, (int) completion.familyData);
      marks |= BnxtSendReader.wasPushed(completion.position) ? BnxtCqe.PUSHED : 0;
    }
    putLongLe(entry, BnxtCqe.handleOffset(type), completion.handle);
    entry[BnxtCqe.TYPE_AND_PHASE] = (byte) (type << 1 | marks);
    entry[BnxtCqe.STATUS] = (byte) BnxtCqe.code(receive, completion.status);

    written++;
    int offset = producer.index() * BnxtCqe.BYTES;
    producer.advance(1);
    pages.walk(offset, BnxtCqe.BYTES, cost);
    return pages.address(offset);
  }

  private static void encodeReceive(Completion completion, byte[] entry) {
    Opcode opcode = completion.opcode;
    int flags =
        (completion.srqn != Completion.NO_SRQ ? BnxtCqe.FROM_SRQ : 0)
            | (opcode.hasImmediate() ? BnxtCqe.WITH_IMMEDIATE : 0)
            | (opcode == Opcode.SEND_WITH_INV ? BnxtCqe.WITH_INVALIDATE : 0)
            | (opcode.isWrite() ? BnxtCqe.RDMA_WRITE : 0);
    putIntLe(entry, BnxtCqe.LENGTH, (int) completion.byteCount);
    putIntLe(entry, BnxtCqe.IMMEDIATE, completion.immediate);
    putIntLe(entry, BnxtCqe.TAG, (int) completion.position & BnxtWqe.ID_MASK);
    if (completion.qpType.isDatagram()) {
      flags |= BnxtCqe.ROCE_V2_IPV4;
      putInt(entry, BnxtCqe.SOURCE_LID, completion.sourceLid);
      putShortLe(entry, BnxtCqe.SOURCE_QPN_LOW, completion.sourceQpn);
      entry[BnxtCqe.SOURCE_QPN_HIGH] = (byte) (completion.sourceQpn >>> Short.SIZE);
    }
    putShortLe(entry, BnxtCqe.FLAGS, flags);
  }
}

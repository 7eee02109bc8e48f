package org.hcasim.hca.family.bnxtre.device;

import static org.hcasim.hca.host.Bytes.putIntLe;
import static org.hcasim.hca.host.Bytes.putLongLe;
import static org.hcasim.hca.host.Bytes.putShort;
import static org.hcasim.hca.host.Bytes.putShortLe;

import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.CompletionWriter;
import org.hcasim.hca.device.format.RingCost;
import org.hcasim.hca.family.bnxtre.layout.Commands;
import org.hcasim.hca.family.bnxtre.layout.Cqe;
import org.hcasim.hca.family.bnxtre.layout.PageList;
import org.hcasim.hca.family.bnxtre.layout.RingIndex;
import org.hcasim.hca.family.bnxtre.layout.Wqe;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.Status;

/** Writes CQEs whose phase bit is 1 on the first lap, and learns from doorbells what was read. */
final class CqeWriter implements CompletionWriter {
  private final PagedRing pages;
  private final int entries;
  private final RingIndex producer;
  private final RingIndex consumer;
  private long written;
  private long consumed;
  private long writtenToLastSolicited;

  CqeWriter(HostMemory memory, Commands.Queue ring) {
    this.pages = new PagedRing(memory, PageList.fromCqEncoding(ring.root(), ring.encoding()));
    this.entries = ring.entries();
    this.producer = new RingIndex(entries);
    this.consumer = new RingIndex(entries);
  }

  /** Every CQ doorbell, an arming one too, carries the consumer's index. */
  void rung(long doorbell) {
    consumed += consumer.follow(doorbell, unconsumed());
  }

  boolean holdsSolicited() {
    return writtenToLastSolicited > consumed;
  }

  @Override
  public int entryBytes() {
    return Cqe.BYTES;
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
    int type = completion.kind == Completion.Kind.TERMINAL ? Cqe.TERMINAL : Cqe.SEND;
    int marks = producer.epoch() ^ Cqe.PHASE;
    if (receive) {
      type = completion.qpType.isDatagram() ? Cqe.UD_RECEIVE : Cqe.RC_RECEIVE;
      encodeReceive(completion, entry);
    } else {
      putShortLe(entry, Cqe.SQ_INDEX, (int) completion.familyData);
      marks |= SendReader.wasPushed(completion.position) ? Cqe.PUSHED : 0;
    }
    putLongLe(entry, Cqe.handleOffset(type), completion.handle);
    entry[Cqe.TYPE_AND_PHASE] = (byte) (type << 1 | marks);
    entry[Cqe.STATUS] = (byte) Cqe.code(receive, completion.status);

    written++;
    if (completion.solicited || completion.status != Status.SUCCESS) {
      writtenToLastSolicited = written;
    }
    int offset = producer.index() * Cqe.BYTES;
    producer.advance(1);
    pages.walk(offset, Cqe.BYTES, cost);
    return pages.address(offset);
  }

  private static void encodeReceive(Completion completion, byte[] entry) {
    Opcode opcode = completion.opcode;
    int flags =
        (completion.srqn != Completion.NO_SRQ ? Cqe.FROM_SRQ : 0)
            | (opcode.hasImmediate() ? Cqe.WITH_IMMEDIATE : 0)
            | (opcode == Opcode.SEND_WITH_INV ? Cqe.WITH_INVALIDATE : 0)
            | (opcode.isWrite() ? Cqe.RDMA_WRITE : 0);
    putIntLe(entry, Cqe.LENGTH, (int) completion.byteCount);
    putIntLe(entry, Cqe.IMMEDIATE, completion.immediate);
    putIntLe(entry, Cqe.TAG, (int) completion.position & Wqe.ID_MASK);
    if (completion.qpType.isDatagram()) {
      flags |= Cqe.ROCE_V2_IPV4;
      putShort(entry, Cqe.SOURCE_LID, completion.sourceLid);
      putShortLe(entry, Cqe.SOURCE_QPN_LOW, completion.sourceQpn);
      entry[Cqe.SOURCE_QPN_HIGH] = (byte) (completion.sourceQpn >>> Short.SIZE);
    }
    putShortLe(entry, Cqe.FLAGS, flags);
  }
}

package org.hcasim.hca.family.bnxtre.driver;

import java.util.ArrayDeque;
import org.hcasim.hca.family.bnxtre.layout.BnxtDoorbell;
import org.hcasim.hca.family.bnxtre.layout.BnxtOptions;
import org.hcasim.hca.family.bnxtre.layout.BnxtWqe;
import org.hcasim.hca.family.bnxtre.layout.RingIndex;
import org.hcasim.hca.family.bnxtre.layout.SendRingLayout;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.jspecify.annotations.Nullable;

/** The driver's side of a send queue: the ring, and a record of each request until it is polled. */
public final class BnxtSendQueue {
  /** The fields of a work completion that the CQE does not hold. */
  static final class Posted {
    long wrId;
    CompletionOpcode opcode = CompletionOpcode.SEND;
    long lengthBytes;
    boolean signaled;
    int firstEntry;
    private int entries;
  }

  private final BnxtContext context;
  private final Processor cpu;
  private final int qpn;
  private final QpCaps caps;
  private final boolean datagram;
  private final boolean signalAll;
  private final SendRingLayout ring;
  private final HardwareQueue queue;
  private final BnxtWqeWriter writer;
  private final PsnTable table;
  private final RingIndex producer;
  private final int pushBuffer;
  private final int usableEntries;
  private final byte[] scratch = new byte[BnxtWqe.MAX_BYTES];
  private final ArrayDeque<Posted> posted = new ArrayDeque<>(1);
  private int usedEntries;
  private boolean unannounced;

  /**
   * The number of retired WQEs, modulo the ring's entries. A CQE's index counts the same way in
   * both WQE modes.
   */
  private final RingIndex retired;

  BnxtSendQueue(BnxtContext context, int qpn, QpInit init, QpCaps granted, SendRingLayout ring) {
    this.context = context;
    this.cpu = context.platform().cpu();
    this.qpn = qpn;
    this.caps = granted;
    this.datagram = init.type.isDatagram();
    this.signalAll = init.signalAll;
    this.ring = ring;
    this.queue = allocate(context, ring, datagram);
    this.writer = new BnxtWqeWriter(context.platform(), queue, ring.ringBytes());
    this.table = new PsnTable(context, queue, ring, !datagram);
    this.producer = new RingIndex(ring.entries());
    this.retired = new RingIndex(ring.entries());
    this.pushBuffer = context.doorbells().takePushBuffer();
    this.usableEntries =
        (ring.slots() - ring.reservedSlots()) * BnxtWqe.SLOT_BYTES / ring.stride() - 1;
  }

  int room() {
    return (usableEntries - usedEntries) / ring.advance(BnxtWqe.HEADER_SLOTS + 1);
  }

  private static HardwareQueue allocate(
      BnxtContext context, SendRingLayout ring, boolean datagram) {
    int tableEntries = datagram ? 0 : ring.tableRoom();
    if (context.kernel()) {
      return HardwareQueue.kernel(
          context.memory(), ring.slots(), BnxtWqe.SLOT_BYTES, tableEntries, ring.tableStride());
    }
    // On every chip that supports long table entries, the kernel pins room for them, whichever
    // table the QP uses.
    int pinnedStride =
        context.options().chip() == BnxtOptions.Chip.P4
            ? Long.BYTES
            : SendRingLayout.LONG_PSN_ENTRY_BYTES;
    return HardwareQueue.user(
        context.memory(),
        ring.tableOffset(ring.tableRoom()),
        ring.ringBytes() + (long) tableEntries * pinnedStride);
  }

  /**
   * Writes one request, and pushes it if it can. Returns the error if it is refused, otherwise
   * null.
   */
  @Nullable Errno post(SendRequest request) {
    Opcode opcode = request.opcode;
    boolean hasPayload = !(opcode.isLocal() && context.supports(opcode));
    boolean inline = hasPayload && request.has(SendFlags.INLINE);
    long lengthBytes = hasPayload ? request.sges.totalBytes() : 0;
    if (request.sges.size() > caps.maxSendSge() || (inline && lengthBytes > caps.maxInlineData())) {
      return Errno.ENOMEM;
    }
    int slots =
        BnxtWqe.HEADER_SLOTS
            + (inline ? BnxtWqe.slotsFor(lengthBytes) : hasPayload ? request.sges.size() : 0);
    int entries = ring.advance(slots);
    if (usedEntries + entries > usableEntries) {
      return Errno.ENOMEM;
    }
    cpu.chargeSendRequest();
    boolean signaled = signalAll || request.has(SendFlags.SIGNALED);
    int index = producer.index();
    writer.begin(
        index * ring.stride(), BnxtWqe.type(opcode), BnxtWqeWriter.flags(request, signaled), slots);
    writer.putLong(BnxtWqe.LENGTH, lengthBytes & 0xffff_ffffL);
    if (inline) {
      cpu.chargeCopy(lengthBytes);
      writer.putInline(request.sges, scratch);
    } else if (hasPayload) {
      writer.putSges(request.sges);
    }
    if (!context.supports(opcode) || (opcode.isAtomic() && request.sges.size() > 1)) {
      return Errno.EINVAL;
    }
    if (datagram && opcode.isSend()) {
      if (!(request.addressHandle instanceof BnxtDriver.Address address)) {
        return Errno.EINVAL;
      }
      writer.putDatagram(request, address.id());
    }
    if (opcode == Opcode.REG_MR && !context.fastKeys().write(request.keyOperation, writer)) {
      return Errno.EINVAL;
    }
    writer.putOperands(request);
    table.add(index, opcode, lengthBytes);

    Posted record = context.postedPool().take();
    posted.add(record);
    record.wrId = request.wrId;
    record.opcode = CompletionOpcode.of(opcode);
    record.lengthBytes = lengthBytes;
    record.signaled = signaled;
    record.firstEntry = index;
    record.entries = entries;
    usedEntries += entries;
    producer.advance(entries);

    unannounced =
        pushBuffer == DoorbellPages.NO_PUSH_BUFFER
            || !inline
            || lengthBytes > BnxtDoorbell.MAX_PUSH_INLINE_BYTES;
    if (!unannounced) {
      writer.copy(slots, scratch);
      context
          .doorbells()
          .push(pushBuffer, qpn, index, producer.index(), scratch, slots * BnxtWqe.SLOT_BYTES);
    }
    return null;
  }

  /**
   * Ends a post call by ringing the doorbell. If the last request was pushed, its doorbells have
   * already announced all requests.
   */
  void announce() {
    if (unannounced) {
      unannounced = false;
      context.doorbells().ring(producer.doorbell(BnxtDoorbell.SQ, qpn));
    }
  }

  boolean isEmpty() {
    return posted.isEmpty();
  }

  /** Whether a successful CQE with this index covers the oldest request. */
  boolean oldestEndsBy(int cqeIndex) {
    // A CQE holds only the low 16 bits of the index, which can have 17.
    return !posted.isEmpty() && (retired.index() & 0xffff) != cqeIndex;
  }

  /** Whether an error CQE with this index names a later request than the oldest. */
  boolean oldestPrecedes(int errorIndex) {
    int oldestIndex =
        ring.variable() ? posted.element().firstEntry : (retired.index() + 1) % ring.entries();
    return posted.size() > 1 && (oldestIndex & 0xffff) != errorIndex;
  }

  /** Frees the oldest request's slots. The returned record is valid until the next post. */
  Posted retire() {
    Posted oldest = posted.remove();
    context.postedPool().give(oldest);
    usedEntries -= oldest.entries;
    retired.advance(1);
    return oldest;
  }

  void reset() {
    producer.reset();
    retired.reset();
    table.reset();
    while (!posted.isEmpty()) {
      context.postedPool().give(posted.remove());
    }
    usedEntries = 0;
  }

  void destroy() {
    context.doorbells().freePushBuffer(pushBuffer);
  }

  PsnTable table() {
    return table;
  }

  public SendRingLayout ring() {
    return ring;
  }

  public HardwareQueue queue() {
    return queue;
  }
}

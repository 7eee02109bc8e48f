package org.hcasim.hca.family.mlx5.driver;

import static org.hcasim.hca.family.mlx5.layout.Control.BLOCK_BYTES;
import static org.hcasim.hca.family.mlx5.layout.Control.COUNTER_MASK;
import static org.hcasim.hca.family.mlx5.layout.Control.SEGMENT_BYTES;

import java.util.EnumSet;
import java.util.Set;
import org.hcasim.core.LongRing;
import org.hcasim.hca.family.mlx5.device.SendFormat;
import org.hcasim.hca.family.mlx5.layout.Bsf;
import org.hcasim.hca.family.mlx5.layout.Checksum;
import org.hcasim.hca.family.mlx5.layout.Control;
import org.hcasim.hca.family.mlx5.layout.DataSegment;
import org.hcasim.hca.family.mlx5.layout.Mlx5Doorbell;
import org.hcasim.hca.family.mlx5.layout.RingBuffer;
import org.hcasim.hca.family.mlx5.layout.WqeOpcode;
import org.hcasim.hca.verbs.CompletionOpcode;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.KeyOperation;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SgList;
import org.hcasim.hca.verbs.WorkCompletion;
import org.jspecify.annotations.Nullable;

/**
 * The driver's side of a send ring. It is full when it holds the granted number of requests,
 * whatever their size.
 */
final class Mlx5SendQueue {
  private static final Opcode[] OPCODES = Opcode.values();
  private static final int SIGNATURE_REQUEST_BYTES = Bsf.WQE_BYTES + 2 * BLOCK_BYTES;

  private final Mlx5Context driver;
  private final RingBuffer ring;
  private final SendFormat format;
  private final SendSizing sizing;
  private final SendWqeWriter writer;
  private final Fences fences;
  private final DoorbellRegister register;
  private final long recordAddress;
  private final int flagsOfAll;
  private final boolean signatureOffload;
  private final @Nullable Set<Opcode> listedOpcodes;

  /**
   * Two values for each request that is not yet retired: its wr_id, then its opcode and the block
   * counter of its WQE.
   */
  private final LongRing outstanding = new LongRing();

  private boolean open;
  private int producedBlocks;

  /** The block after the last retired request's WQE, on a QP with signature offload. */
  private int retiredBlocks;

  private long lastHeader;
  private Errno refusal = Errno.EINVAL;

  Mlx5SendQueue(
      Mlx5Context driver,
      QpInit init,
      RingBuffer ring,
      SendFormat format,
      SendSizing sizing,
      long recordAddress) {
    this.driver = driver;
    this.ring = ring;
    this.format = format;
    this.sizing = sizing;
    this.writer = new SendWqeWriter(driver, ring, format, sizing);
    this.fences = Fences.of(driver);
    this.register = driver.registers.take();
    this.recordAddress = recordAddress;
    this.signatureOffload = init.signatureOffload;
    this.flagsOfAll = init.signalAll ? Control.COMPLETION : 0;
    if (init.sendOps == null || driver.kernel) {
      this.listedOpcodes = null;
    } else {
      this.listedOpcodes = EnumSet.noneOf(Opcode.class);
      listedOpcodes.addAll(init.sendOps);
    }
  }

  /** Returns how many requests were accepted, and rings one doorbell for all of them. */
  int post(SendRequest[] requests, int count) {
    fences.beginList();
    boolean inlined = false;
    int posted = 0;
    for (; posted < count; posted++) {
      Errno errno = check(requests[posted]);
      errno = errno != null ? errno : append(requests[posted]);
      if (errno != null) {
        refusal = errno;
        break;
      }
      inlined = writer.inlined();
    }
    if (posted > 0) {
      ring.memory()
          .writeInt(recordAddress + Mlx5Doorbell.SEND_COUNT, producedBlocks & COUNTER_MASK);
      if (posted == 1
          && !driver.kernel
          && register.canPush(lastHeader)
          && (inlined || driver.options.preferBlueFlame())) {
        register.push(ring, lastHeader, driver.scratch);
      } else {
        register.ring(lastHeader);
      }
    }
    return posted;
  }

  int room() {
    return sizing.maxWr() - outstanding.size() / 2;
  }

  Errno refusal() {
    return refusal;
  }

  private @Nullable Errno check(SendRequest request) {
    Opcode opcode = request.opcode;
    if ((!opcode.isAtomic() && !driver.supports(opcode))
        || (listedOpcodes != null && !listedOpcodes.contains(opcode))
        || (opcode == Opcode.REG_SIG_MR && !signatureOffload)
        || !DataSegment.canDescribe(request.sges)) {
      return Errno.EINVAL;
    }
    if (outstanding.size() / 2 >= sizing.maxWr() || (signatureOffload && wouldOverwrite(opcode))) {
      return Errno.ENOMEM;
    }
    if (!open || request.sges.size() > sizing.maxSge()) {
      return driver.kernel ? Errno.EINVAL : Errno.ENOMEM;
    }
    return null;
  }

  /**
   * FreeBSD reserves one block less than a signature request takes, so its ring can fill before the
   * granted number of requests is reached. The real driver then overwrites WQEs.
   */
  private boolean wouldOverwrite(Opcode opcode) {
    if (sizing.reservedBytes() >= SIGNATURE_REQUEST_BYTES) {
      return false;
    }
    int usedBytes = ((producedBlocks - retiredBlocks) & COUNTER_MASK) * BLOCK_BYTES;
    int mostBytes = opcode == Opcode.REG_SIG_MR ? SIGNATURE_REQUEST_BYTES : sizing.reservedBytes();
    return usedBytes + mostBytes > ring.bytes();
  }

  @SuppressWarnings("EnumOrdinal") // The ordinal is only an index into OPCODES.
  private @Nullable Errno append(SendRequest request) {
    int flags =
        flagsOfAll
            | fences.next(request)
            | (request.has(SendFlags.SIGNALED) ? Control.COMPLETION : 0)
            | (request.has(SendFlags.SOLICITED) ? Control.SOLICITED : 0);
    Opcode opcode = request.opcode;
    int immediate =
        opcode.hasImmediate()
            ? request.immediate
            : opcode == Opcode.SEND_WITH_INV ? request.invalidateKey : 0;
    Errno errno = writer.write(request, begin(flags, immediate));
    if (errno != null) {
      return errno;
    }
    outstanding.add(request.wrId);
    outstanding.add(opcode.ordinal() << Short.SIZE | (producedBlocks & COUNTER_MASK));
    finish(WqeOpcode.of(opcode), writer.wqeBytes());
    if (opcode == Opcode.REG_SIG_MR
        && request.keyOperation instanceof KeyOperation.RegisterSignature signed) {
      int psvFlags = (flags & Control.FENCE_MASK) | Control.SOLICITED;
      appendPsv(signed, false, psvFlags);
      appendPsv(signed, true, driver.options.kernel().flagsLastPsv() ? flags : psvFlags);
    }
    return null;
  }

  /**
   * A SET_PSV WQE is part of the request whose UMR precedes it. A poll drops any CQE of its own.
   */
  private void appendPsv(KeyOperation.RegisterSignature request, boolean wire, int flags) {
    writer.writePsv(request, wire, begin(flags, 0));
    finish(WqeOpcode.SET_PSV, writer.wqeBytes());
  }

  /** Writes the second half of the next control segment, and returns the WQE's offset. */
  private int begin(int flags, int immediate) {
    int start = producedBlocks * BLOCK_BYTES;
    ring.putLong(
        start + Control.SIGNATURE,
        (long) flags << Integer.SIZE | Integer.toUnsignedLong(immediate));
    return start;
  }

  private void finish(WqeOpcode opcode, int wqeBytes) {
    int start = producedBlocks * BLOCK_BYTES;
    lastHeader =
        Control.header(producedBlocks, opcode.code(), format.qpn(), wqeBytes / SEGMENT_BYTES);
    ring.putLong(start, lastHeader);
    driver.platform.cpu().chargeSendRequest();
    if (format.signed()) {
      ring.read(start, driver.scratch, wqeBytes);
      ring.putByte(start + Control.SIGNATURE, Checksum.of(driver.scratch, wqeBytes, 0));
      driver.platform.cpu().chargeCopy(wqeBytes);
    }
    producedBlocks += Control.blocks(lastHeader);
  }

  boolean isEmpty() {
    return outstanding.isEmpty();
  }

  /**
   * Retires the request whose WQE starts at this block, and all earlier ones. Returns false if no
   * WQE starts there.
   */
  boolean retire(int counter, WorkCompletion into) {
    for (long i = outstanding.head(); i < outstanding.tail(); i += 2) {
      int opcodeAndCounter = (int) outstanding.get(i + 1);
      if ((opcodeAndCounter & COUNTER_MASK) == counter) {
        into.wrId = outstanding.get(i);
        into.opcode = CompletionOpcode.of(OPCODES[opcodeAndCounter >>> Short.SIZE]);
        outstanding.removeBefore(i + 2);
        if (signatureOffload) {
          retiredBlocks = counter + Control.blocks(ring.getLong(counter * BLOCK_BYTES));
        }
        return true;
      }
    }
    return false;
  }

  /** Appends the buffers of the RC read or atomic whose WQE starts at this block. */
  void buffers(int counter, SgList into) {
    int start = counter * BLOCK_BYTES;
    long header = ring.getLong(start);
    int fixedSegments = Control.opcode(header) == WqeOpcode.RDMA_READ.code() ? 2 : 3;
    DataSegment.readPointers(
        ring, start + fixedSegments * SEGMENT_BYTES, start + Control.wqeBytes(header), into);
  }

  /** The QP has reached RTS. */
  void open() {
    open = true;
  }

  void reset() {
    open = false;
    producedBlocks = 0;
    retiredBlocks = 0;
    fences.reset();
    outstanding.clear();
    ring.memory().clear(recordAddress + Mlx5Doorbell.SEND_COUNT, Integer.BYTES);
  }

  void destroy() {
    register.release();
  }
}

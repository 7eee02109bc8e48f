package org.hcasim.hca.family.mlx5.device;

import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.CompletionWriter;
import org.hcasim.hca.device.format.RingCost;
import org.hcasim.hca.device.key.SignatureError;
import org.hcasim.hca.family.mlx5.layout.Checksum;
import org.hcasim.hca.family.mlx5.layout.Control;
import org.hcasim.hca.family.mlx5.layout.Cqe;
import org.hcasim.hca.family.mlx5.layout.Doorbells;
import org.hcasim.hca.family.mlx5.layout.Ring;
import org.hcasim.hca.family.mlx5.layout.Syndrome;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.Status;

/** Encodes CQEs into one ring. The owner bit flips with each lap. */
public final class Mlx5CompletionWriter implements CompletionWriter {
  private static final int PS_PER_TICK = 1000;

  private final Ring ring;
  private final int entryBytes;
  private final int entries;
  private final long recordAddress;
  private int produced;

  /** The value of {@code produced} after the latest solicited or failed completion. */
  private int producedAtSolicited;

  public Mlx5CompletionWriter(Ring ring, int entryBytes, long recordAddress) {
    this.ring = ring;
    this.entryBytes = entryBytes;
    this.entries = ring.bytes() / entryBytes;
    this.recordAddress = recordAddress;
  }

  /** What a send WQE's CQE repeats of it. */
  static long position(int counter, int opcode) {
    return (long) opcode << Short.SIZE | counter;
  }

  /** How many of the CQEs beyond an arming doorbell's count would have raised its event. */
  int unseen(int armWord) {
    int unseen = (produced - armWord) & Doorbells.CONSUMER_MASK;
    if ((armWord & Doorbells.SOLICITED_ONLY) == 0) {
      return unseen;
    }
    return Integer.compareUnsigned(produced - producedAtSolicited, unseen) < 0 ? 1 : 0;
  }

  @Override
  public int entryBytes() {
    return entryBytes;
  }

  @Override
  public int unconsumed() {
    int consumed = ring.memory().readInt(recordAddress + Doorbells.CONSUMER_COUNT);
    return (produced - consumed) & Doorbells.CONSUMER_MASK;
  }

  @Override
  public boolean isFull() {
    return unconsumed() >= entries - 1;
  }

  @Override
  public long encode(Completion completion, byte[] entry, RingCost cost) {
    int at = entryBytes - Cqe.BYTES;
    boolean send = completion.kind == Completion.Kind.SEND;
    boolean failed = completion.status != Status.SUCCESS;
    int position = (int) completion.position;
    int wqeOpcode = send ? position >>> Short.SIZE : 0;
    Bytes.putInt(entry, at + Cqe.USER_INDEX, (int) completion.handle);
    Bytes.putInt(entry, at + Cqe.OPCODE_AND_QPN, wqeOpcode << 24 | completion.qpn);
    Bytes.putShort(entry, at + Cqe.WQE_COUNTER, position & Control.COUNTER_MASK);

    int last = Cqe.owner(produced, entries);
    if (completion.signatureError != null) {
      putSignatureError(completion.signatureError, entry, at);
      last |= Cqe.SIGNATURE_ERROR << 4;
    } else if (failed) {
      Syndrome syndrome = Syndrome.of(completion.status);
      entry[at + Cqe.VENDOR_SYNDROME] = (byte) syndrome.vendorCode();
      entry[at + Cqe.SYNDROME] = (byte) syndrome.code();
      last |= (send ? Cqe.REQUESTER_ERROR : Cqe.RESPONDER_ERROR) << 4 | Cqe.SOLICITED;
    } else {
      Bytes.putInt(entry, at + Cqe.BYTE_COUNT, (int) completion.byteCount);
      Bytes.putLong(entry, at + Cqe.TIMESTAMP, completion.timePs / PS_PER_TICK);
      last |= send ? Cqe.REQUESTER << 4 : putReceive(completion, entry, at);
      last |= putScatter(completion, entry, at);
    }
    entry[at + Cqe.OPCODE_AND_OWNER] = (byte) last;
    entry[at + Cqe.SIGNATURE] =
        (byte) Checksum.of(entry, entryBytes, produced & Doorbells.CONSUMER_MASK);

    long address = ring.addressOf(produced++ * entryBytes);
    if ((last & Cqe.SOLICITED) != 0) {
      producedAtSolicited = produced;
    }
    return address;
  }

  /** Returns its bits of the last byte. */
  private static int putReceive(Completion completion, byte[] entry, int at) {
    Bytes.putShort(entry, at + Cqe.SOURCE_LID, completion.sourceLid);
    Bytes.putInt(
        entry,
        at + Cqe.SOURCE,
        (completion.hasGrh ? Cqe.HAS_GRH : 0)
            | completion.serviceLevel << 24
            | completion.sourceQpn);
    int opcode =
        switch (completion.opcode) {
          case RDMA_WRITE_WITH_IMM -> Cqe.WRITE_WITH_IMM;
          case SEND_WITH_IMM -> Cqe.SEND_WITH_IMM;
          case SEND_WITH_INV -> Cqe.SEND_WITH_INV;
          default -> Cqe.SEND;
        };
    Bytes.putInt(entry, at + Cqe.IMMEDIATE, opcode == Cqe.SEND ? 0 : completion.immediate);
    return opcode << 4 | (completion.solicited ? Cqe.SOLICITED : 0);
  }

  /** Returns its bits of the last byte. */
  private static int putScatter(Completion completion, byte[] entry, int at) {
    int length = completion.scatterBytes;
    if (length == 0) {
      return 0;
    }
    boolean small = length <= Cqe.scatterLimitBytes(Cqe.BYTES);
    System.arraycopy(completion.scatter, 0, entry, small ? at : 0, length);
    Bytes.putInt(entry, at + Cqe.BYTE_COUNT, length);
    return small ? Cqe.SCATTER_32 : Cqe.SCATTER_64;
  }

  private static void putSignatureError(SignatureError error, byte[] entry, int at) {
    Bytes.putInt(entry, at + Cqe.EXPECTED_GUARD_AND_TAG, error.expectedGuardAndTag());
    Bytes.putInt(entry, at + Cqe.ACTUAL_GUARD_AND_TAG, error.actualGuardAndTag());
    Bytes.putInt(entry, at + Cqe.EXPECTED_REFERENCE, error.expectedReference());
    Bytes.putInt(entry, at + Cqe.ACTUAL_REFERENCE, error.actualReference());
    Bytes.putInt(entry, at + Cqe.SIGNATURE_SYNDROME, error.syndrome() << Short.SIZE);
    Bytes.putInt(entry, at + Cqe.SIGNATURE_KEY, error.key());
    Bytes.putLong(entry, at + Cqe.SIGNATURE_OFFSET, error.offset());
  }
}

package org.hcasim.hca.device.key;

import com.google.common.math.IntMath;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.verbs.Protection;
import org.jspecify.annotations.Nullable;

/**
 * A key that checks, strips and inserts T10-DIF as data passes between memory and the wire. Its
 * offsets are those of the wire. It converts a unit at a time: the least data that is whole blocks
 * on both sides. A bad block still passes; the first one is reported.
 */
final class DifMapping implements Mapping {
  private final Mapping memoryBytes;
  private final DifDomain memory;
  private final DifDomain wire;
  private final KeyRegistration.Signed settings;
  private final Consumer<SignatureError> errors;
  private final int unitDataBytes;
  private final int unitWireBytes;
  private final int unitMemoryBytes;

  /** Units of which only the first packets have arrived, by number. */
  private final Map<Long, byte[]> arriving = new HashMap<>();

  private boolean failed;

  DifMapping(
      Mapping memoryBytes,
      DifDomain memory,
      DifDomain wire,
      KeyRegistration.Signed settings,
      Consumer<SignatureError> errors) {
    this.memoryBytes = memoryBytes;
    this.memory = memory;
    this.wire = wire;
    this.settings = settings;
    this.errors = errors;
    this.unitDataBytes =
        memory.blockBytes()
            / IntMath.gcd(memory.blockBytes(), wire.blockBytes())
            * wire.blockBytes();
    this.unitWireBytes = (int) wire.bytesOf(unitDataBytes);
    this.unitMemoryBytes = (int) memory.bytesOf(unitDataBytes);
  }

  int unitDataBytes() {
    return unitDataBytes;
  }

  /** A unit's blocks, on both sides, count when its last byte passes. */
  @Override
  public long protectedBlocksIn(long offset, int lengthBytes) {
    long units = (offset + lengthBytes) / unitWireBytes - offset / unitWireBytes;
    return units * (unitMemoryBytes + unitWireBytes - 2L * unitDataBytes) / Protection.BYTES;
  }

  /** A range's share of the bytes in memory, and at least one. */
  @Override
  public int memoryBytesOf(long offset, int lengthBytes) {
    long end = (offset + lengthBytes) * unitMemoryBytes / unitWireBytes;
    return (int) Math.max(1, end - offset * unitMemoryBytes / unitWireBytes);
  }

  @Override
  public long addressOf(long offset) {
    return memoryBytes.addressOf(offset / unitWireBytes * unitMemoryBytes);
  }

  @Override
  public boolean holdsData(long offset, int lengthBytes) {
    return true;
  }

  @Override
  public void gather(long offset, byte[] into, int at, int lengthBytes) {
    byte[] stored = new byte[unitMemoryBytes];
    for (int done = 0; done < lengthBytes; ) {
      long unit = (offset + done) / unitWireBytes;
      int within = (int) ((offset + done) % unitWireBytes);
      int step = Math.min(lengthBytes - done, unitWireBytes - within);
      memoryBytes.gather(unit * unitMemoryBytes, stored, 0, unitMemoryBytes);
      System.arraycopy(convert(stored, unit, memory, wire), within, into, at + done, step);
      done += step;
    }
  }

  @Override
  public void scatter(
      long offset, byte @Nullable [] bytes, int from, int lengthBytes, DmaTarget target) {
    for (int done = 0; done < lengthBytes; ) {
      long unit = (offset + done) / unitWireBytes;
      int within = (int) ((offset + done) % unitWireBytes);
      int step = Math.min(lengthBytes - done, unitWireBytes - within);
      byte[] received = arriving.computeIfAbsent(unit, number -> new byte[unitWireBytes]);
      if (bytes == null) {
        Arrays.fill(received, within, within + step, (byte) 0);
      } else {
        System.arraycopy(bytes, from + done, received, within, step);
      }
      if (within + step == unitWireBytes) {
        arriving.remove(unit);
        memoryBytes.scatter(
            unit * unitMemoryBytes,
            convert(received, unit, wire, memory),
            0,
            unitMemoryBytes,
            target);
      }
      done += step;
    }
  }

  private byte[] convert(byte[] input, long unit, DifDomain source, DifDomain destination) {
    long dataOffset = unit * unitDataBytes;
    byte[] data = source.isProtected() ? strip(input, dataOffset, source) : input;
    if (!destination.isProtected()) {
      return data;
    }
    // Bytes are copied only between domains of one block size, where a unit is one block.
    long copiedBits = DifDomain.bitsOf(settings.copyMask());
    long copied = copiedBits == 0 ? 0 : source.carried(input, 0) & copiedBits;
    int blockBytes = destination.blockBytes();
    byte[] output = new byte[(int) destination.bytesOf(unitDataBytes)];
    for (int at = 0; at < unitDataBytes; at += blockBytes) {
      int to = (int) destination.bytesOf(at);
      System.arraycopy(data, at, output, to, blockBytes);
      long made = destination.expected(data, at, dataOffset + at);
      Bytes.putLong(output, to + blockBytes, (made & ~copiedBits) | copied);
    }
    return output;
  }

  private byte[] strip(byte[] input, long dataOffset, DifDomain source) {
    byte[] data = new byte[unitDataBytes];
    for (int at = 0; at < unitDataBytes; at += source.blockBytes()) {
      int from = (int) source.bytesOf(at);
      System.arraycopy(input, from, data, at, source.blockBytes());
      long actual = source.carried(input, from);
      long expected = source.expected(input, from, dataOffset + at);
      long wrong = (actual ^ expected) & source.checkedBits(actual, settings.checkMask());
      if (wrong != 0 && !failed) {
        failed = true;
        errors.accept(error(wrong, expected, actual, dataOffset + at));
      }
    }
    return data;
  }

  private SignatureError error(long wrongBits, long expected, long actual, long dataOffset) {
    int syndrome =
        ((wrongBits & DifDomain.bitsOf(Protection.CHECK_GUARD)) == 0 ? 0 : SignatureError.BAD_GUARD)
            | ((wrongBits & DifDomain.bitsOf(Protection.CHECK_APPLICATION_TAG)) == 0
                ? 0
                : SignatureError.BAD_APPLICATION_TAG)
            | ((int) wrongBits == 0 ? 0 : SignatureError.BAD_REFERENCE_TAG);
    return new SignatureError(
        settings.newKey(),
        syndrome,
        (int) (expected >>> 32),
        (int) (actual >>> 32),
        (int) expected,
        (int) actual,
        dataOffset);
  }
}

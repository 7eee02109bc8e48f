package org.hcasim.hca.family.mthca.driver;

import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.host.AddressSpace;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.verbs.SgList;

/**
 * Writes the WQE segments that all three drivers use. Each method returns the address after its
 * segment. Other bytes keep what an earlier WQE left in the slot.
 */
public final class Segments {
  private final HostMemory memory;
  private final AddressSpace process;
  private final Processor cpu;
  private final byte[] payload = new byte[MthcaWqe.SIZE_MASK * MthcaWqe.UNIT_BYTES];

  Segments(Platform platform) {
    this.memory = platform.memory();
    this.process = platform.process();
    this.cpu = platform.cpu();
  }

  /** Two words in one store. */
  public void words(long address, int first, int second) {
    memory.writeLong(address, (long) first << Integer.SIZE | Integer.toUnsignedLong(second));
  }

  public long remote(long address, long remoteAddress, int rkey) {
    memory.writeLong(address, remoteAddress);
    words(address + MthcaWqe.REMOTE_RKEY, rkey, 0);
    return address + MthcaWqe.REMOTE_BYTES;
  }

  public long data(long address, int countWord, int lkey, long dataAddress) {
    words(address, countWord, lkey);
    memory.writeLong(address + MthcaWqe.DATA_ADDRESS, dataAddress);
    return address + MthcaWqe.UNIT_BYTES;
  }

  /** One data segment for each SGE, empty or not. */
  long allData(long address, SgList sges) {
    long at = address;
    for (int i = 0; i < sges.size(); i++) {
      at = data(at, (int) sges.lengthBytes(i), sges.lkey(i), sges.address(i));
    }
    return at;
  }

  public void sentinel(long address, int lkey) {
    words(address, 0, lkey);
    memory.writeLong(address + MthcaWqe.DATA_ADDRESS, 0);
  }

  /** Writes the list-ending lkey into every data segment of a slot, from {@code firstSge} on. */
  public void fillWithSentinels(long slotAddress, int firstSge, int strideBytes, int lkey) {
    for (int at = MthcaWqe.NEXT_BYTES + firstSge * MthcaWqe.UNIT_BYTES;
        at < strideBytes;
        at += MthcaWqe.UNIT_BYTES) {
      memory.writeInt(slotAddress + at + MthcaWqe.DATA_LKEY, lkey);
    }
  }

  /** The whole list as one inline segment, which must fit a WQE. */
  public long inline(long address, SgList sges) {
    int payloadBytes = copyWhatFits(address, sges, payload.length);
    memory.writeInt(address, MthcaWqe.INLINE_BIT | payloadBytes);
    return address + MthcaWqe.inlineSegmentBytes(payloadBytes);
  }

  /** Copies SGEs behind an inline header until one would pass the limit; returns their bytes. */
  int copyWhatFits(long address, SgList sges, int limitBytes) {
    int copied = 0;
    for (int i = 0; i < sges.size() && copied + sges.lengthBytes(i) <= limitBytes; i++) {
      process.read(sges.address(i), payload, copied, (int) sges.lengthBytes(i));
      copied += (int) sges.lengthBytes(i);
    }
    memory.write(address + MthcaWqe.INLINE_HEADER_BYTES, payload, 0, copied);
    cpu.chargeCopy(copied);
    return copied;
  }

  /** Whether some SGE is longer than this. */
  public static boolean exceeds(SgList sges, long mostBytes) {
    for (int i = 0; sges.totalBytes() > mostBytes && i < sges.size(); i++) {
      if (sges.lengthBytes(i) > mostBytes) {
        return true;
      }
    }
    return false;
  }
}

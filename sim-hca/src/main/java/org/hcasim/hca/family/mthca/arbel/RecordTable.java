package org.hcasim.hca.family.mthca.arbel;

import java.util.BitSet;
import org.hcasim.hca.family.mthca.driver.MthcaContext;
import org.hcasim.hca.family.mthca.layout.RecordType;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.RefusedException;

/**
 * A process's table of doorbell records. The table is filled from both ends, and each page belongs
 * to one end.
 */
final class RecordTable {
  /** One record: its place in the table, and in memory. */
  record Entry(int index, long address) {}

  private final MthcaContext adapter;
  private final long tableAddress;
  private final BitSet usedFromStart = new BitSet();
  private final BitSet usedFromEnd = new BitSet();

  RecordTable(MthcaContext adapter) {
    this.adapter = adapter;
    long tableBytes = (long) RecordType.PER_TABLE * RecordType.BYTES;
    tableAddress = adapter.memory().allocateQueue(tableBytes, RingMemory.PAGE_BYTES);
    adapter.commands().mapRecords(tableAddress);
  }

  Entry allot(RecordType type, int number) {
    BitSet used = type.allottedUpward() ? usedFromStart : usedFromEnd;
    int distance = used.nextClearBit(0);
    used.set(distance);
    if (pages(usedFromStart) + pages(usedFromEnd) > RecordType.PER_TABLE / RecordType.PER_PAGE) {
      used.clear(distance);
      throw new RefusedException(
          Errno.ENOMEM,
          "Arbel gives a process "
              + RecordType.PER_TABLE
              + " doorbell records, and each QP or CQ takes two: ask for fewer qps");
    }
    int index = mirrorUnlessUpward(type, distance);
    long address = tableAddress + (long) index * RecordType.BYTES;
    adapter.segments().words(address, 0, type.label(number));
    return new Entry(index, address);
  }

  void free(RecordType type, Entry entry) {
    (type.allottedUpward() ? usedFromStart : usedFromEnd)
        .clear(mirrorUnlessUpward(type, entry.index()));
  }

  void clearCounter(Entry entry) {
    // The second store is ordered after this thread's pending delayed stores.
    adapter.memory().writeInt(entry.address(), 0);
    adapter.cpu().publishInt(entry.address(), 0);
  }

  private static int mirrorUnlessUpward(RecordType type, int index) {
    return type.allottedUpward() ? index : RecordType.PER_TABLE - 1 - index;
  }

  private static int pages(BitSet used) {
    return (used.length() + RecordType.PER_PAGE - 1) / RecordType.PER_PAGE;
  }
}

package org.hcasim.hca.host;

import static org.hcasim.hca.host.PageTable.CHUNK_BYTES;

import com.google.common.annotations.VisibleForTesting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.Memory;
import org.hcasim.hca.verbs.RefusedException;
import org.jspecify.annotations.Nullable;

/**
 * A host's memory: one 64-bit address space in which virtual and bus addresses are the same.
 * Storage is allocated in 1 KiB chunks when they are first written. Accessors are big-endian unless
 * their names end in Le.
 */
public final class HostMemory implements Memory {
  /** Queues are aligned to this, so that a write to one never wakes the pollers of another. */
  public static final int QUEUE_ALIGNMENT = 1 << PageTable.WATCH_SHIFT;

  private static final int CACHE_LINE_BYTES = 64;

  /** Where queues are placed once the addresses below the data buffers are used up. */
  private static final long HIGH_QUEUES = 1L << 55;

  private final PageTable pages = new PageTable();
  private final byte[] straddle = new byte[Long.BYTES];
  private final List<@Nullable ExternalMemory> processes = new ArrayList<>(0);
  private final long pageBytes;
  private long nextQueueAddress = QUEUE_ALIGNMENT;
  private long nextRecordAddress;
  private long nextDataAddress = PageTable.DENSE_LIMIT;

  public HostMemory(long pageBytes) {
    this.pageBytes = pageBytes;
  }

  public long pageBytes() {
    return pageBytes;
  }

  /** Adds a process. Its bytes are in {@code outside} or, if that is null, in this memory. */
  public AddressSpace newAddressSpace(@Nullable ExternalMemory outside) {
    if (processes.size() < AddressSpace.MAX_PROCESSES) {
      processes.add(outside);
      return AddressSpace.ofProcess(this, processes.size() - 1);
    }
    for (int number = 0; outside != null && number < processes.size(); number++) {
      ExternalMemory earlier = processes.get(number);
      if (earlier != null && earlier.hasEnded()) {
        processes.set(number, outside);
        return AddressSpace.ofProcess(this, number);
      }
    }
    throw new RefusedException(
        Errno.ENOMEM, "a host holds at most " + AddressSpace.MAX_PROCESSES + " processes");
  }

  @Override
  public long allocate(long lengthBytes) {
    long address = Bytes.roundUp(nextDataAddress, pageBytes);
    nextDataAddress = Math.addExact(address, Math.max(1, lengthBytes));
    return address;
  }

  /**
   * Allocates zeroed memory for a ring or a table, aligned to at least {@link #QUEUE_ALIGNMENT}.
   */
  public long allocateQueue(long lengthBytes, long alignmentBytes) {
    long address = Bytes.roundUp(nextQueueAddress, Math.max(QUEUE_ALIGNMENT, alignmentBytes));
    if (address < HIGH_QUEUES && address + lengthBytes > PageTable.DENSE_LIMIT) {
      address = HIGH_QUEUES;
    }
    nextQueueAddress = address + Math.max(1, lengthBytes);
    return address;
  }

  /** Allocates the pages of one ring, no two of which are adjacent in memory. */
  public long[] allocateScatteredPages(int count, long bytesEach) {
    long first = allocateQueue(count * bytesEach, bytesEach);
    long[] addresses = new long[count];
    Arrays.setAll(addresses, i -> first + (count - 1 - i) * bytesEach);
    return addresses;
  }

  /** A zeroed cache line, for a doorbell record or an address vector. */
  public long allocateLine() {
    if (nextRecordAddress % QUEUE_ALIGNMENT == 0) {
      nextRecordAddress = allocateQueue(QUEUE_ALIGNMENT, QUEUE_ALIGNMENT);
    }
    nextRecordAddress += CACHE_LINE_BYTES;
    return nextRecordAddress - CACHE_LINE_BYTES;
  }

  /**
   * Gives up the storage and the watchers of a ring or a table. Its addresses are never allocated
   * again, so a DMA that is still under way harms nothing.
   */
  public void freeQueue(long address, long lengthBytes) {
    for (long page = address; page < address + lengthBytes; page += QUEUE_ALIGNMENT) {
      pages.dropWatcher(page);
    }
    free(address, lengthBytes);
  }

  public void freeLine(long address) {
    free(address, CACHE_LINE_BYTES);
  }

  /** How much storage its contents take. */
  @VisibleForTesting
  public long storedBytes() {
    return pages.storedBytes();
  }

  private void free(long address, long lengthBytes) {
    clear(address, lengthBytes);
    for (long chunk = address & -CHUNK_BYTES; chunk < address + lengthBytes; chunk += CHUNK_BYTES) {
      pages.dropIfZero(chunk);
    }
  }

  @Override
  public void read(long address, byte[] into, int offset, int lengthBytes) {
    ExternalMemory outside = outside(address);
    if (outside != null) {
      outside.read(address & AddressSpace.ADDRESS_MASK, into, offset, lengthBytes);
      return;
    }
    for (int done = 0; done < lengthBytes; ) {
      int at = within(address + done);
      int step = Math.min(lengthBytes - done, CHUNK_BYTES - at);
      byte[] chunk = pages.chunk(address + done);
      if (chunk == null) {
        Arrays.fill(into, offset + done, offset + done + step, (byte) 0);
      } else {
        System.arraycopy(chunk, at, into, offset + done, step);
      }
      done += step;
    }
  }

  @Override
  public void write(long address, byte[] from, int offset, int lengthBytes) {
    ExternalMemory outside = outside(address);
    if (outside != null) {
      outside.write(address & AddressSpace.ADDRESS_MASK, from, offset, lengthBytes);
      return;
    }
    for (int done = 0; done < lengthBytes; ) {
      int at = within(address + done);
      int step = Math.min(lengthBytes - done, CHUNK_BYTES - at);
      System.arraycopy(from, offset + done, pages.writable(address + done), at, step);
      done += step;
    }
  }

  /** Writes zeros, without allocating storage. */
  public void clear(long address, long lengthBytes) {
    ExternalMemory outside = outside(address);
    if (outside != null) {
      outside.write(
          address & AddressSpace.ADDRESS_MASK, new byte[(int) lengthBytes], 0, (int) lengthBytes);
      return;
    }
    for (long done = 0; done < lengthBytes; ) {
      int at = within(address + done);
      int step = (int) Math.min(lengthBytes - done, CHUNK_BYTES - at);
      byte[] chunk = pages.chunk(address + done);
      if (chunk != null) {
        Arrays.fill(chunk, at, at + step, (byte) 0);
      }
      done += step;
    }
  }

  public int readByte(long address) {
    byte[] chunk = pages.chunk(address);
    return chunk == null ? 0 : Bytes.getByte(chunk, within(address));
  }

  public void writeByte(long address, int value) {
    pages.writable(address)[within(address)] = (byte) value;
  }

  public int readInt(long address) {
    byte[] chunk = pages.chunk(address);
    if (chunk != null && within(address) <= CHUNK_BYTES - Integer.BYTES) {
      return Bytes.getInt(chunk, within(address));
    }
    read(address, straddle, 0, Integer.BYTES);
    return Bytes.getInt(straddle, 0);
  }

  public void writeInt(long address, int value) {
    if (within(address) <= CHUNK_BYTES - Integer.BYTES) {
      Bytes.putInt(pages.writable(address), within(address), value);
    } else {
      Bytes.putInt(straddle, 0, value);
      write(address, straddle, 0, Integer.BYTES);
    }
  }

  public long readLong(long address) {
    byte[] chunk = pages.chunk(address);
    if (chunk != null && within(address) <= CHUNK_BYTES - Long.BYTES) {
      return Bytes.getLong(chunk, within(address));
    }
    read(address, straddle, 0, Long.BYTES);
    return Bytes.getLong(straddle, 0);
  }

  public void writeLong(long address, long value) {
    if (within(address) <= CHUNK_BYTES - Long.BYTES) {
      Bytes.putLong(pages.writable(address), within(address), value);
    } else {
      Bytes.putLong(straddle, 0, value);
      write(address, straddle, 0, Long.BYTES);
    }
  }

  public int readIntLe(long address) {
    return Integer.reverseBytes(readInt(address));
  }

  public void writeIntLe(long address, int value) {
    writeInt(address, Integer.reverseBytes(value));
  }

  @Override
  public long readLongLe(long address) {
    return Long.reverseBytes(readLong(address));
  }

  @Override
  public void writeLongLe(long address, long value) {
    writeLong(address, Long.reverseBytes(value));
  }

  /**
   * Returns false only if the range, of at most one packet, was never written and is not watched.
   * Such a range reads as zeros and writing zeros does not change it, so packets need not carry its
   * bytes.
   */
  public boolean isInUse(long address, int lengthBytes) {
    return pages.mayHold(address, lengthBytes) || outside(address) != null;
  }

  /** Runs {@code watcher} whenever an adapter writes to a 4 KiB page that this range touches. */
  public void watch(long address, long lengthBytes, Runnable watcher) {
    for (long page = address & -QUEUE_ALIGNMENT;
        page < address + lengthBytes;
        page += QUEUE_ALIGNMENT) {
      Runnable earlier = pages.watcher(page);
      pages.setWatcher(
          page,
          earlier == null
              ? watcher
              : () -> {
                earlier.run();
                watcher.run();
              });
    }
  }

  /** Tells the watchers of this range that an adapter has written to it. */
  public void announceWrite(long address, int lengthBytes) {
    for (long page = address & -QUEUE_ALIGNMENT;
        page < address + lengthBytes;
        page += QUEUE_ALIGNMENT) {
      Runnable watcher = pages.watcher(page);
      if (watcher != null) {
        watcher.run();
      }
    }
  }

  private @Nullable ExternalMemory outside(long address) {
    return address < 0 && AddressSpace.processOf(address) < processes.size()
        ? processes.get(AddressSpace.processOf(address))
        : null;
  }

  private static int within(long address) {
    return (int) address & (CHUNK_BYTES - 1);
  }
}

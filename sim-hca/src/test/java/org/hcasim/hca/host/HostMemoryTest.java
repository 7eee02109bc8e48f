package org.hcasim.hca.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class HostMemoryTest {
  @Property(tries = 30, seed = "1")
  void readsBackAsAMapOfBytesDoes(@ForAll long seed) {
    Random random = new Random(seed);
    HostMemory memory = new HostMemory(4096);
    Map<Long, Byte> expected = new HashMap<>();
    for (int step = 0; step < 60; step++) {
      // Near the edges of chunks and leaves, both low and high.
      long address =
          ((long) random.nextInt(3) << 44)
              + ((1L + random.nextInt(5)) << 17)
              - random.nextInt(1500);
      byte[] bytes = new byte[random.nextInt(2100)];
      if (random.nextBoolean()) {
        random.nextBytes(bytes);
        memory.write(address, bytes, 0, bytes.length);
        for (int i = 0; i < bytes.length; i++) {
          expected.put(address + i, bytes[i]);
        }
      } else {
        byte[] wanted = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
          wanted[i] = expected.getOrDefault(address + i, (byte) 0);
        }
        memory.read(address, bytes, 0, bytes.length);
        assertThat(bytes).isEqualTo(wanted);
      }
    }
  }

  @Test
  void aWordMayCrossAChunk() {
    HostMemory memory = new HostMemory(4096);
    memory.writeLong(8189, 0x0102030405060708L);
    assertThat(memory.readInt(8190)).isEqualTo(0x02030405);
    assertThat(memory.readLongLe(8189)).isEqualTo(0x0807060504030201L);
  }

  @Test
  void aBufferHasNoBackingUntilWritten() {
    HostMemory memory = new HostMemory(1 << 30);
    long address = memory.allocate(1L << 40);
    memory.clear(address, 4096);
    assertThat(memory.isInUse(address, 4096)).isFalse();
    memory.writeByte(address + 9, 1);
    assertThat(memory.isInUse(address, 4096)).isTrue();
    assertThat(memory.isInUse(address + (1 << 20), 4096)).isFalse();
  }

  @Test
  void onlyAWriteToItsPageWakesAWatcher() {
    HostMemory memory = new HostMemory(4096);
    AtomicInteger wakes = new AtomicInteger();
    memory.watch(8192, 64, wakes::incrementAndGet);
    memory.announceWrite(4096, 4096);
    assertThat(wakes).hasValue(0);
    memory.announceWrite(8190, 4);
    assertThat(wakes).hasValue(1);
  }
}

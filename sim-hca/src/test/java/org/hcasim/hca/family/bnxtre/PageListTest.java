package org.hcasim.hca.family.bnxtre;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.SendWqe;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.family.bnxtre.driver.BnxtCq;
import org.hcasim.hca.family.bnxtre.driver.BnxtQp;
import org.hcasim.hca.family.bnxtre.driver.HardwareQueue;
import org.hcasim.hca.host.HostMemory;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Paged queues: the tables that the driver writes, and the adapter's walks through them. */
class PageListTest {
  private static HardwareQueue cq(BnxtBench rig, int entries) {
    return ((BnxtCq) rig.bench.createCq(entries)).queue();
  }

  private static HardwareQueue sq(BnxtBench rig) {
    return ((BnxtQp) rig.bench.qp()).sends().queue();
  }

  /** The expected figures are those that Linux's allocator gives for these depths. */
  @ParameterizedTest
  @CsvSource({"128, 1, 0", "129, 2, 1", "65536, 512, 1", "65537, 1024, 2"})
  void aKernelCqIsRoundedToAPowerOfTwo(int depth, int pages, int level) {
    HardwareQueue queue = cq(new BnxtBench(DriverKind.KERNEL, "{}"), depth - 1);
    assertThat(queue.listedPages()).isEqualTo(pages);
    assertThat(queue.list().level()).isEqualTo(level);
  }

  @ParameterizedTest
  @CsvSource({"257, 18, 1", "16384, 576, 2"})
  void aKernelSendQueueAddsPagesForItsTable(int wqes, int pages, int level) {
    HardwareQueue queue = sq(new BnxtBench(DriverKind.KERNEL, "{}").connect(wqes - 129));
    assertThat(queue.listedPages()).isEqualTo(pages);
    assertThat(queue.list().level()).isEqualTo(level);
  }

  @Test
  void aUserSendQueueIsPinnedWithLongEntriesOnRcAndNoTableOnUd() {
    QpCaps caps = new QpCaps(383, 0, 1, 1, 0);
    // 512 WQEs fill 16 pages; their table takes one more at 8 bytes an entry, and two at 16.
    assertThat(pinned("{'chip': 'p4'}", QpType.RC, caps)).isEqualTo(17);
    assertThat(pinned("{'msn_table': true}", QpType.RC, caps)).isEqualTo(18);
    assertThat(pinned("{}", QpType.UD, caps)).isEqualTo(16);
  }

  private static int pinned(String options, QpType type, QpCaps caps) {
    return sq(new BnxtBench(DriverKind.USER, options).connect(type, caps)).listedPages();
  }

  @Test
  void atLevelZeroTheRootIsThePageItself() {
    HardwareQueue queue = cq(new BnxtBench(DriverKind.USER, "{}"), 63);
    assertThat(queue.pages()).containsExactly(queue.list().root());
  }

  @Test
  void aTableListsScatteredPagesAndMarksTheLastTwo() {
    BnxtBench rig = new BnxtBench(DriverKind.KERNEL, "{}");
    HardwareQueue queue = cq(rig, 511);
    List<Long> pages = queue.pages();
    long[] flags = {1, 1, 5, 3};
    for (int i = 0; i < 4; i++) {
      assertThat(rig.bench.memory().readLongLe(queue.list().root() + 8L * i))
          .isEqualTo(pages.get(i) + flags[i]);
    }
    assertThat(pages.get(1)).isNotEqualTo(pages.get(0) + 4096);
    assertThat(rig.bench.memory().readLongLe(queue.list().root() + 32)).isZero();
  }

  @Test
  void aDirectoryListsTablesOf512Pages() {
    BnxtBench rig = new BnxtBench(DriverKind.KERNEL, "{}").connect(16384 - 129);
    HostMemory memory = rig.bench.memory();
    HardwareQueue queue = sq(rig);
    long first = memory.readLongLe(queue.list().root());
    long second = memory.readLongLe(queue.list().root() + 8);
    assertThat(List.of(first & 0xfff, second & 0xfff)).containsExactly(1L, 1L);
    assertThat(memory.readLongLe(first - 1 + 511 * 8)).isEqualTo(queue.pages().get(511) + 1);
    assertThat(memory.readLongLe(second - 1 + 62 * 8)).isEqualTo(queue.pages().get(574) + 5);
    assertThat(memory.readLongLe(second - 1 + 63 * 8)).isEqualTo(queue.pages().get(575) + 3);
  }

  /** The CQ is 4 MiB long. A size with no code is listed in pieces of 4 KiB. */
  @ParameterizedTest
  @CsvSource({
    "12, 1024, 0x02, 0x02",
    "13, 512, 0x11, 0x05",
    "14, 1024, 0x02, 0x02",
    "16, 64, 0x21, 0x09",
    "21, 2, 0x31, 0x0d",
    "23, 1, 0x40, 0x10",
    "30, 1, 0x50, 0x14"
  })
  void theHostsPageSizeGivesTheCodeAndTheAdapterFindsEveryPage(
      int pageShift, int pages, int qpEncoding, int cqEncoding) {
    BnxtBench rig = new BnxtBench(DriverKind.KERNEL, "{}", 1L << pageShift);
    HardwareQueue queue = cq(rig, 131_071);
    assertThat(queue.listedPages()).isEqualTo(pages);
    assertThat(queue.list().qpEncoding()).isEqualTo(qpEncoding);
    assertThat(queue.list().cqEncoding()).isEqualTo(cqEncoding);

    var writer = rig.bench.device().writerOf(rig.bench.cq().number());
    Completion completion = new Completion();
    byte[] entry = new byte[32];
    long last = 0;
    for (int i = 0; i < 131_072; i++) {
      last = writer.encode(completion, entry, rig.bench.reads());
    }
    assertThat(last).isEqualTo(queue.pages().get(pages - 1) + ((4 << 20) - 32) % queue.pageBytes());
    assertThat(rig.bench.reads().pageWalks).isEqualTo(pages - 1);
    assertThat(rig.bench.reads().tableEntries).isEqualTo((pages - 1L) * (cqEncoding & 3));
  }

  @Test
  void theAdapterReadsThePageThatTheTableInMemoryNames() {
    BnxtBench rig = new BnxtBench(DriverKind.USER, "{}").connect(100);
    for (int i = 0; i < 96; i++) {
      rig.post(BnxtBench.write(i, 1000 + i, 0));
    }
    HostMemory memory = rig.bench.memory();
    long table = sq(rig).list().root();
    memory.writeLongLe(table + 8, memory.readLongLe(table));
    memory.writeLongLe(table + 16, memory.readLongLe(table + 16) & ~1);

    List<SendWqe> wqes = rig.bench.fetchSends();
    assertThat(wqes.get(31).sges.totalBytes()).isEqualTo(1031);
    assertThat(wqes.get(32).sges.totalBytes()).isEqualTo(1000);
    assertThat(wqes.get(63).fault).isEqualTo(Status.SUCCESS);
    assertThat(wqes.get(64).fault).isEqualTo(Status.LOC_QP_OP_ERR);
  }
}

package org.hcasim.hca.family.mlx5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.hca.Refused.assertRefused;
import static org.hcasim.hca.driver.DriverKind.KERNEL;
import static org.hcasim.hca.driver.DriverKind.USER;

import java.util.Set;
import java.util.function.Consumer;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.family.mlx5.layout.BufferPages;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizingTest {
  /** 100 requests reserve W bytes each; the ring is the next power of two. */
  @ParameterizedTest
  @CsvSource({
    // type, SGEs, inline, TSO header, signature -> requests, SGEs, inline
    "RC,        1,   0,  0, false,  170, 10,  56", // W = up(132 + 16)
    "RC,        1, 256,  0, false,  146, 26, 312", // W = up(132 + 4 + 256)
    "RC,       30,   0,  0, false,  102, 30, 504", // W = 640, but a read's WQE ends at 512
    "RC,        1,   0,  0, true,   128, 30, 376", // W = 512
    "UC,        1,   0,  0, false,  170,  4,  60",
    "XRC_SEND,  1,   0,  0, false,  170,  9,  40",
    "UD,        1,   0,  0, false,  128,  4,  60",
    "SMI,       1,   0,  0, false,  128,  4,  60",
    "GSI,       5,   0,  0, false,  170,  8, 124",
    "UD,        1,   0, 64, false,  170,  6,  92", // W = up(96 + 64 + 16)
  })
  void kernelGrants(
      QpType type,
      int sges,
      int inline,
      int header,
      boolean signature,
      int grantedWr,
      int grantedSges,
      int grantedInline) {
    QpCaps granted =
        grant(
            KERNEL,
            "",
            type,
            new QpCaps(100, 0, sges, 0, inline),
            init -> {
              init.maxTsoHeaderBytes = header;
              init.signatureOffload = signature;
            });

    assertThat(granted).isEqualTo(new QpCaps(grantedWr, 0, grantedSges, 0, grantedInline));
  }

  @ParameterizedTest
  @CsvSource({
    "RC, SEND, 44",
    "RC, RDMA_READ, 28",
    "RC, ATOMIC_CMP_AND_SWP, 12",
    "RC, LOCAL_INV, 60",
    "XRC_SEND, RDMA_WRITE, 12",
    "UD, SEND, 60"
  })
  void anOperationListReservesOnlyWhatItNames(QpType type, Opcode opcode, int inline) {
    QpCaps granted =
        grant(USER, "", type, new QpCaps(1, 0, 1, 0, 0), init -> init.sendOps = Set.of(opcode));

    assertThat(granted.maxInlineData()).isEqualTo(inline);
  }

  @Test
  void anOpcodeThatWasNotListedIsRefused() {
    Bench<?> bench =
        Benches.with(
            Benches.empty(USER, ""),
            QpType.RC,
            Benches.SMALL,
            init -> init.sendOps = Set.of(Opcode.SEND));

    assertThat(bench.qp().postSend(Benches.request(Opcode.SEND, 0))).isTrue();
    assertThat(bench.qp().postSend(Benches.request(Opcode.RDMA_WRITE, 0))).isFalse();
  }

  @Test
  void depthAndInlineCompeteAndTheRefusalSaysWhatFits() {
    assertRefused(
        () -> rc(USER, "", 8192, 1, 256),
        Errno.EINVAL,
        "max_send_wr 8192 with max_inline_data 256",
        "max_send_wr up to 4096 fits",
        "max_inline_data up to 60");
    assertThat(rc(USER, "", 4096, 1, 256).maxSendWr()).isEqualTo(4096);
    assertThat(rc(USER, "", 8192, 1, 60).maxSendWr()).isEqualTo(8192);
    assertRefused(() -> rc(USER, "", Integer.MAX_VALUE, 1, 0), Errno.EINVAL, "up to 8192 fits");
    assertRefused(() -> rc(USER, "", 1, 1, Integer.MAX_VALUE), Errno.EINVAL, "up to 828 fits");
    assertRefused(() -> rc(USER, "", 1, Integer.MAX_VALUE, 0), Errno.EINVAL, "up to 52 fits");
  }

  @Test
  void theKernelRefusesWithEnomem() {
    assertThat(rc(KERNEL, "", 10922, 1, 0).maxSendWr()).isEqualTo(10922);
    assertRefused(() -> rc(KERNEL, "", 10923, 1, 0), Errno.ENOMEM, "up to 10922 fits");
    assertRefused(() -> rc(KERNEL, "", 1, 31, 0), Errno.ENOMEM, "max_send_sge 31", "up to 30 fits");
  }

  @Test
  void eachLimitMovesItsEdge() {
    assertRefused(() -> rc(USER, "'max_send_wqe': 512", 1, 1, 317), Errno.EINVAL, "up to 316 fits");
    assertRefused(() -> rc(USER, "'max_qp_wr': 1024", 257, 1, 0), Errno.EINVAL, "up to 256 fits");
    assertRefused(
        () -> Benches.empty(USER, "'max_qp_wr': 1024").createSrq(1025, 1),
        Errno.EINVAL,
        "up to 1024 fits");
    assertRefused(
        () -> grant(USER, "'max_recv_wqe': 64", QpType.RC, new QpCaps(1, 1, 1, 5, 0), init -> {}),
        Errno.EINVAL,
        "up to 4 fits");
    assertRefused(
        () -> Benches.empty(USER, "'max_cqe': 15").createCq(16), Errno.EINVAL, "1 to 15 fits");
    assertThat(Benches.empty(USER, "").createCq(16).grantedEntries()).isEqualTo(31);
  }

  @Test
  void eachDriverNamesTheOtherForWhatItLacks() {
    assertRefused(
        () -> grant(USER, "", QpType.GSI, Benches.SMALL, init -> {}),
        Errno.EOPNOTSUPP,
        "driver to kernel");
    assertRefused(
        () -> Benches.empty(USER, "").driver().allocateKey(KeyKind.FAST_REGISTER, 1),
        Errno.EOPNOTSUPP,
        "driver to kernel");
    assertRefused(
        () -> Benches.empty(KERNEL, "").driver().allocateKey(KeyKind.WINDOW_TYPE_2, 1),
        Errno.EOPNOTSUPP,
        "driver to user");
  }

  @Test
  void aBufferIsDescribedInTheLargestPagesThatItsLayoutAllows() {
    long mib = 1 << 20;
    assertThat(BufferPages.onHost(2 * mib, 2 * mib, 4096)).isEqualTo(new BufferPages(12, 512));
    assertThat(BufferPages.onHost(4 * mib, 4 * mib, 2 * mib)).isEqualTo(new BufferPages(21, 2));
    assertThat(BufferPages.onHost(2 * mib, 5 * 4096, 2 * mib))
        .as("its size")
        .isEqualTo(new BufferPages(15, 1));
    assertThat(BufferPages.onHost(2 * mib + 8192, 65536, 2 * mib))
        .as("its address")
        .isEqualTo(new BufferPages(13, 8));
    assertThat(BufferPages.of(0, 65536, page -> 4 + page))
        .as("its first frame")
        .isEqualTo(new BufferPages(14, 4));
    assertThat(BufferPages.of(0, 65536, page -> page < 6 ? 64 + page : 122 + page))
        .as("a run of six")
        .isEqualTo(new BufferPages(13, 8));
  }

  private static QpCaps rc(DriverKind driver, String options, int wr, int sges, int inline) {
    return grant(driver, options, QpType.RC, new QpCaps(wr, 0, sges, 0, inline), init -> {});
  }

  private static QpCaps grant(
      DriverKind driver, String options, QpType type, QpCaps caps, Consumer<QpInit> change) {
    return Benches.with(Benches.empty(driver, options), type, caps, change).qp().granted();
  }
}

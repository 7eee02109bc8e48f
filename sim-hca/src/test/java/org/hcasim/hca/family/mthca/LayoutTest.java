package org.hcasim.hca.family.mthca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hcasim.hca.family.mthca.Benches.SMALL;
import static org.hcasim.hca.family.mthca.Benches.ready;
import static org.hcasim.hca.family.mthca.Benches.receive;
import static org.hcasim.hca.family.mthca.Benches.send;
import static org.hcasim.hca.family.mthca.Benches.words;

import java.util.Arrays;
import java.util.List;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.family.mthca.driver.InfiniHostQp;
import org.hcasim.hca.family.mthca.driver.InfiniHostSrq;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.BenchSetup;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.KeyKind;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.RefusedException;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Contexts, kernel buffers, limits and refusals, against bytes worked out from the formats. */
class LayoutTest {
  @Test
  void arbelsContextEncodesBothRingsAndTheirRecords() {
    // RQ: 64 slots of 128 bytes. SQ: 128 slots of 256 bytes, behind the RQ's 0x2000 bytes.
    Bench<?> bench = ready(Stack.ARBEL, "{}", new QpCaps(100, 33, 2, 4, 100));
    assertThat(context(bench, 0x08, 1)).endsWith("333c00");
    // The CQ took the first record at each end of the table.
    assertThat(context(bench, 0x80, 2)).isEqualTo("2000 1");
    assertThat(context(bench, 0xa4, 1)).isEqualTo("7ffe");
  }

  @Test
  void tavorIsToldNeitherSizeNorStride() {
    Bench<?> bench = ready(Stack.TAVOR, "{}", new QpCaps(100, 33, 2, 4, 100));
    assertThat(context(bench, 0x08, 1)).endsWith("000000");
    assertThat(context(bench, 0x80, 2)).isEqualTo("0 0");
  }

  @Test
  void contextFollowsTheMovesBetweenStates() {
    Bench<?> bench = Stack.TAVOR.bench("{}");
    bench.createCq(3);
    bench.createSrq(4, 1);
    QpInit init = new QpInit(QpType.UC, SMALL, bench.cq(), bench.cq());
    init.signalAll = true;
    QpAttributes attributes = new QpAttributes();
    attributes.destinationQpn = 0x1234;
    attributes.pathMtuBytes = 1024;
    attributes.retryCount = 5;
    attributes.maxRdAtomic = 8;
    attributes.maxDestRdAtomic = 4;
    bench.createQp(init).connect(attributes);
    assertThat(context(bench, 0x00, 6)).isEqualTo("30010000 0 7f000000 0 1 1234");
    assertThat(context(bench, 0x70, 1)).isEqualTo("a0650008");
    assertThat(context(bench, 0x90, 1)).isEqualTo("40e018");
    assertThat(context(bench, 0xac, 1)).isEqualTo("1000001");
  }

  @Test
  void srqContextsHoldTheStride() {
    InfiniHostSrq tavor = (InfiniHostSrq) Stack.TAVOR.bench("{}").createSrq(10, 31);
    assertThat(words(tavor.contextBytes())).isEqualTo("0 20 0 0");
    InfiniHostSrq arbel = (InfiniHostSrq) Stack.ARBEL.bench("{}").createSrq(10, 5);
    assertThat(words(arbel.contextBytes())).isEqualTo("4000001 0 7fff 60000000");
  }

  @ParameterizedTest
  @EnumSource(names = {"TAVOR_KERNEL", "ARBEL_KERNEL"})
  void kernelBuffersAreDirectUpToFourPages(Stack stack) {
    assertThat(pieces(ready(stack, "{}", new QpCaps(256, 0, 1, 1, 0)), QueueKind.SEND)).hasSize(1);
    Bench<?> bench = ready(stack, "{}", new QpCaps(256, 64, 1, 1, 0));
    List<Long> pages = pieces(bench, QueueKind.SEND);
    assertThat(pages).hasSize(5);
    assertThat(pages.get(2)).isNotEqualTo(pages.get(1) + 4096);
    for (int i = 0; i < 66; i++) {
      bench.qp().postSend(send(i, Opcode.SEND, i + 1));
    }
    // Slot 65 is at 4096 + 65 * 64, which is 64 bytes into the third page.
    assertThat(bench.memory().readLong(pages.get(2) + 64 + 16)).isEqualTo(66L << 32 | 0x55);
    bench.createCq(512);
    bench.createSrq(256, 1);
    assertThat(pieces(bench, QueueKind.CQ)).hasSize(8);
    assertThat(pieces(bench, QueueKind.SRQ)).hasSize(stack == Stack.TAVOR_KERNEL ? 5 : 8);
  }

  @Test
  void userBuffersAreContiguousAtAnySize() {
    assertThat(pieces(ready(Stack.TAVOR, "{}", new QpCaps(999, 999, 1, 1, 0)), QueueKind.SEND))
        .hasSize(1);
  }

  @Test
  void kernelDiffersFromTheLibraryInFourWays() {
    Bench<?> tavor = ready(Stack.TAVOR_KERNEL, "{}", SMALL);
    assertThat(tavor.qp().granted().maxInlineData()).isZero();
    tavor.qp().postReceive(receive(0, 8));
    assertThat(words(tavor, QueueKind.RECV, 0, 3)).isEqualTo("41 80 0");
    tavor.qp().postSend(send(0, Opcode.ATOMIC_FETCH_AND_ADD, 8));
    Benches.storeCqe(tavor, 0, "1 0 0 0 0 63 104 12800000");
    assertThat(tavor.poll(1).get(0).byteCount).isEqualTo(8);
    // Three SGEs are granted where one was asked for, and the kernel advertises them all.
    assertThat(words(ready(Stack.ARBEL_KERNEL, "{}", SMALL), QueueKind.RECV, 0, 2))
        .isEqualTo("40 4");
    assertRefused(
        () -> ready(Stack.ARBEL_KERNEL, "{}", new QpCaps(4, 4, 1, 1, 8)), "cannot inline");
  }

  @ParameterizedTest
  @EnumSource(names = {"TAVOR", "ARBEL"})
  void eachLimitMovesWhatIsGranted(Stack stack) {
    assertRefused(
        () -> ready(stack, "{'max_qp_wr': 64}", new QpCaps(65, 1, 1, 1, 0)),
        "max_send_wr is 65; .* allows 0 to 64");
    assertThat(ready(stack, "{'max_sge': 2}", SMALL).qp().granted().maxRecvSge()).isEqualTo(2);
    QpCaps inline = new QpCaps(4, 4, 1, 1, 100);
    assertThat(ready(stack, "{}", inline).qp().granted().maxInlineData()).isEqualTo(220);
    assertThat(ready(stack, "{'max_desc_sz': 160}", inline).qp().granted().maxInlineData())
        .isEqualTo(124);
    assertRefused(() -> stack.bench("{'max_srq_sge': 3}").createSrq(4, 4), "max_sge is 4");
    assertRefused(() -> stack.bench("{'max_cqe': 255}").createCq(256), "allows 1 to 255");
  }

  @Test
  void arbelRunsOutOfDoorbellRecordsAndGetsThemBack() {
    Bench<?> bench = ready(Stack.ARBEL, "{}", SMALL);
    QpInit init = new QpInit(QpType.RC, new QpCaps(1, 0, 1, 1, 0), bench.cq(), bench.cq());
    for (int pairsInUse = 2; pairsInUse < 16384; pairsInUse++) {
      bench.createQp(init);
    }
    assertRefused(() -> bench.createQp(init), "32768 doorbell records");
    bench.qp().destroy();
    assertThat(bench.createQp(init).granted().maxSendWr()).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"TAVOR", "ARBEL"})
  void aRefusedRequestDoesNotBreakTheChain(Stack stack) {
    Bench<?> bench = ready(stack, "{}", SMALL);
    bench.qp().postSend(send(0, Opcode.SEND, 8));
    assertThat(bench.qp().postSend(send(1, Opcode.SEND, 1, 2, 3))).isFalse();
    // These two would run into the next slot, and pass for inline data.
    assertThat(bench.qp().postSend(send(1, Opcode.ATOMIC_CMP_AND_SWP, 4, 4))).isFalse();
    assertThat(bench.qp().postSend(send(1, Opcode.SEND, 1L << 31))).isFalse();
    assertThat(bench.qp().refusal()).isEqualTo(Errno.EINVAL);
    bench.qp().postSend(send(1, Opcode.RDMA_READ, 8));
    assertThat(words(bench, QueueKind.SEND, 0, 2)).isEqualTo("150 83");
  }

  @Test
  void whatIsLackingIsRefusedByName() {
    assertRefused(() -> create(Stack.TAVOR, QpType.XRC_SEND), "Tavor has no XRC");
    assertRefused(() -> create(Stack.ARBEL_KERNEL, QpType.GSI), "no GSI");
    assertRefused(() -> create(Stack.UDAPL, QpType.UD), "uDAPL has no UD");
    assertRefused(
        () -> Stack.ARBEL.bench("{}").driver().allocateKey(KeyKind.WINDOW_TYPE_1, 1), "windows");
    ArbelOptions options = Params.bind(ArbelOptions.class, "{}");
    var arbel = new ArbelFamily().inspector();
    assertRefused(
        () -> new Bench<>(new BenchSetup<>(arbel, options, DriverKind.USER, Layer.ROCE, 4096)),
        "Arbel has no RoCE");
    assertRefused(
        () -> new Bench<>(new BenchSetup<>(arbel, options, DriverKind.UDAPL)),
        "Arbel has no uDAPL");
  }

  @Test
  void udaplsSettingsAreIdleUnderLinux() {
    TavorOptions options =
        Params.bind(TavorOptions.class, "{\"dapl_max_inline\": 0, \"max_sge\": 4}");
    assertThat(new TavorFamily().idleOptions(options, DriverKind.UDAPL)).isEmpty();
    assertThat(new TavorFamily().idleOptions(options, DriverKind.KERNEL))
        .containsExactly("dapl_max_inline had no effect: only the udapl driver uses it");
  }

  @Test
  void aLinkOutOfTheBufferEndsTheChainWithAFault() {
    Bench<?> bench = ready(Stack.TAVOR, "{}", SMALL);
    bench.qp().postSend(new SendRequest[] {send(0, Opcode.SEND), send(1, Opcode.SEND)}, 2);
    bench.memory().writeInt(bench.ring(QueueKind.SEND).buffer().address(256), 0xc000_000a);
    assertThat(bench.fetchSends())
        .map(wqe -> wqe.fault)
        .containsExactly(Status.SUCCESS, Status.LOC_QP_OP_ERR);
  }

  static void assertRefused(Runnable call, String pattern) {
    assertThatThrownBy(call::run)
        .isInstanceOf(RefusedException.class)
        .hasMessageFindingMatch(pattern);
  }

  private static void create(Stack stack, QpType type) {
    Bench<?> bench = stack.bench("{}");
    bench.createCq(1);
    bench.createQp(new QpInit(type, SMALL, bench.cq(), bench.cq()));
  }

  private static List<Long> pieces(Bench<?> bench, QueueKind queue) {
    return bench.ring(queue).buffer().pieces();
  }

  private static String context(Bench<?> bench, int offset, int wordCount) {
    byte[] context = ((InfiniHostQp) bench.qp()).contextBytes();
    return words(Arrays.copyOfRange(context, offset, offset + 4 * wordCount));
  }
}

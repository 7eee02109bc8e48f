package org.hcasim.hca.family.mlx5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.hca.driver.DriverKind.KERNEL;
import static org.hcasim.hca.driver.DriverKind.USER;
import static org.hcasim.hca.family.mlx5.Benches.hex;
import static org.hcasim.hca.family.mlx5.Benches.request;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.ReceiveWqe;
import org.hcasim.hca.family.mlx5.driver.Mlx5Options;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.MmioStore;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CQEs as the adapter writes them and the driver reads them. The CQ has eight entries. */
class CompletionRingTest {
  private Bench<Mlx5Options> bench = Benches.rc(USER, "");

  @Test
  void aReceivedDatagram() {
    bench.qp().postReceive(receive(77, 0x4000, 100));
    Completion completion = completion(Completion.Kind.RECEIVE, Status.SUCCESS);
    completion.opcode = Opcode.SEND_WITH_IMM;
    completion.immediate = 0x11223344;
    completion.byteCount = 0x60;
    completion.sourceLid = 9;
    completion.sourceQpn = 0x456;
    completion.serviceLevel = 3;
    completion.hasGrh = true;
    completion.solicited = true;
    completion.timePs = 0x700 * 1000;

    byte[] entry = bench.writeCqe(completion);

    assertThat(HexFormat.of().formatHex(entry))
        .matches(
            hex(
                "z22 0009 13000456 z4 00000000 11223344 z4 00000060 0000000000000700 00000123 0000 .. 32"));
    assertThat(IntStream.range(0, 64).map(i -> entry[i] & 0xff).reduce(0, (a, b) -> a ^ b))
        .isEqualTo(0xff);
    assertThat(bench.poll(1).get(0))
        .extracting(
            "wrId", "immediate", "byteCount", "sourceLid", "sourceQpn", "serviceLevel", "flags")
        .containsExactly(
            77L, 0x11223344, 0x60L, 9, 0x456, 3, WorkCompletion.GRH | WorkCompletion.WITH_IMM);
  }

  @ParameterizedTest
  @CsvSource({
    "LOC_PROT_ERR, 5104", "WR_FLUSH_ERR, f905", "MW_BIND_ERR, 7806", "REM_INV_REQ_ERR, 8a12",
    "REM_ACCESS_ERR, 8813", "REM_OP_ERR, 8914", "RETRY_EXC_ERR, 8115", "RNR_RETRY_EXC_ERR, 8716"
  })
  void anErrorHasItsSyndromeAndUsualVendorCode(Status status, String codes) {
    bench.qp().postSend(new SendRequest[] {send(1), send(2)}, 2);
    Completion completion = completion(Completion.Kind.SEND, status);
    completion.position = bench.fetchSends().get(1).position;

    assertThat(HexFormat.of().formatHex(bench.writeCqe(completion)))
        .matches(hex("z54 " + codes + " 0a000123 0001 .. d2"));
    assertThat(bench.poll(2))
        .singleElement()
        .extracting("wrId", "status", "vendorError")
        .containsExactly(2L, status, HexFormat.fromHexDigits(codes, 0, 2));
  }

  @ParameterizedTest
  @CsvSource({"64, 32, 0, 24", "128, 32, 64, 24", "128, 64, 0, 28"})
  void thePollerCopiesAScatteredPayloadToTheBuffers(
      int cqeBytes, int length, int at, String lastByte) {
    bench = Benches.rc(USER, "'cqe_size': " + cqeBytes);
    ReceiveRequest receive = receive(1, 0x4000, 10);
    receive.sges.add(0x5000, 100, 0xaa00);
    bench.qp().postReceive(receive);

    byte[] entry = bench.writeCqe(scattered(length));

    assertThat(bench.context().receiveScatterBytes()).isEqualTo(cqeBytes / 2);
    assertThat(HexFormat.of().formatHex(entry)).hasSize(2 * cqeBytes).endsWith(lastByte);
    assertThat(entry[at + length - 1]).isEqualTo((byte) length);
    assertThat(bench.poll(1).get(0).byteCount).isEqualTo(length);
    assertThat(
            IntStream.of(0x4009, 0x400a, 0x5000, 0x5000 + length - 11, 0x5000 + length - 10)
                .map(bench.memory()::readByte))
        .containsExactly(10, 0, 11, length, 0);
  }

  @Test
  void aScatteredPayloadThatOutrunsItsBuffersIsALengthError() {
    bench.qp().postReceive(receive(1, 0x4000, 10));
    bench.writeCqe(scattered(11));

    assertThat(bench.poll(1).get(0).status).isEqualTo(Status.LOC_LEN_ERR);
  }

  @Test
  void oldEntriesAreNotReadAgainOnLaterLaps() {
    for (long id = 0; id < 20; id++) {
      complete(id);
      assertThat(ids()).containsExactly(id);
    }
  }

  @Test
  void aCqeForNoOutstandingRequestIsReportedAfterTheGoodOnes() {
    complete(1);
    bench.qp().postSend(send(2));
    Completion stray = completion(Completion.Kind.SEND, Status.SUCCESS);
    stray.position = 9;
    bench.writeCqe(stray);

    assertThat(ids()).containsExactly(1L);
    assertThat(bench.poll(8)).isNull();
    assertThat(ids()).isEmpty();
  }

  @Test
  void resetRemovesOneQpsEntriesAndKeepsTheOthersInOrderAcrossTheWrap() {
    for (int i = 0; i < 6; i++) {
      complete(0);
      bench.poll(1);
    }
    QueuePair kept = bench.qp();
    kept.postSend(new SendRequest[] {send(1), send(2)}, 2);
    List<Completion> keptCompletions =
        bench.fetchSends().stream()
            .map(
                wqe -> {
                  Completion completion = completion(Completion.Kind.SEND, Status.SUCCESS);
                  completion.position = wqe.position;
                  return completion;
                })
            .toList();
    bench.outstandingSends().clear();
    Benches.with(bench, QpType.RC, Benches.SMALL, init -> {});
    for (Completion completion : keptCompletions) {
      bench.writeCqe(completion);
      complete(9);
    }

    bench.qp().modify(QpState.RESET, new QpAttributes());

    assertThat(bench.device().writerOf(bench.cq().number()).unconsumed()).isEqualTo(2);
    assertThat(ids()).containsExactly(1L, 2L);
  }

  @Test
  void armingStoresTheEventCountAndTheConsumerCount() {
    complete(0);
    bench.poll(1);
    bench.device().interrupt(bench.cq().number());
    bench.cq().takeEvent();
    bench.device().takeStores();

    bench.cq().arm(true);

    assertThat(bench.device().takeStores())
        .containsExactly(new MmioStore(0, 0x20, "1100000100000001"));
  }

  /** Slots 0 to 2 are posted and slot 3 ends the list. Then 2, 0 and 1 complete, in that order. */
  @ParameterizedTest
  @CsvSource({"true, 3, 2, 0", "false, 3, 0, 1"})
  void theKernelReusesSrqSlotsAsPolledAndTheUserDriverInRuns(
      boolean kernel, long first, long second, long third) {
    bench = Benches.empty(kernel ? KERNEL : USER, "");
    bench.createSrq(3, 1);
    Benches.with(bench, QpType.RC, Benches.SMALL, init -> {});
    ReceiveRequest[] three = {receive(0, 0x4000, 8), receive(1, 0x4000, 8), receive(2, 0x4000, 8)};
    bench.srq().postReceive(three, 3);
    List<ReceiveWqe> taken = bench.fetchReceives();
    IntStream.of(2, 0, 1).forEach(i -> bench.completeReceive(taken.get(i), Status.SUCCESS));
    assertThat(ids()).containsExactly(2L, 0L, 1L);

    assertThat(bench.srq().postReceive(three, 3)).isEqualTo(3);

    assertThat(bench.fetchReceives())
        .extracting(wqe -> wqe.position)
        .containsExactly(first, second, third);
    assertThat(bench.reads().dependentReads).as("links that jump").isEqualTo(kernel ? 2 : 1);
  }

  private Completion completion(Completion.Kind kind, Status status) {
    return new Completion().begin(kind, bench.context(), status);
  }

  /** A send received, whose bytes count from 1. */
  private Completion scattered(int length) {
    Completion completion = completion(Completion.Kind.RECEIVE, Status.SUCCESS);
    completion.byteCount = length;
    completion.scatterBytes = length;
    IntStream.range(0, length).forEach(i -> completion.scatter[i] = (byte) (i + 1));
    return completion;
  }

  private void complete(long id) {
    bench.qp().postSend(send(id));
    bench.fetchSends();
    bench.completeSend(Status.SUCCESS);
  }

  private List<Long> ids() {
    return bench.poll(8).stream().map(wc -> wc.wrId).toList();
  }

  private static SendRequest send(long id) {
    SendRequest send = request(Opcode.SEND, 0);
    send.wrId = id;
    return send;
  }

  private static ReceiveRequest receive(long id, long address, int lengthBytes) {
    ReceiveRequest receive = new ReceiveRequest();
    receive.wrId = id;
    receive.sges.add(address, lengthBytes, 0xaa00);
    return receive;
  }
}

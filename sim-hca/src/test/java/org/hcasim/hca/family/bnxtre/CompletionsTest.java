package org.hcasim.hca.family.bnxtre;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.List;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.ReceiveWqe;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The CQEs that the adapter writes, and what each driver makes of them. */
class CompletionsTest {
  private static final String HANDLE = "8877665544332211";

  private static Completion completion(BnxtBench rig, Completion.Kind kind, Status status) {
    return new Completion().begin(kind, rig.bench.context(), status);
  }

  private static String write(BnxtBench rig, Completion completion) {
    return HexFormat.of().formatHex(rig.bench.writeCqe(completion));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "USER | {} | 03 | 1 REM_ACCESS_ERR, 2 WR_FLUSH_ERR, 3 WR_FLUSH_ERR, 4 WR_FLUSH_ERR",
        "KERNEL | {} | 03 | 3 REM_ACCESS_ERR, 4 WR_FLUSH_ERR",
        "KERNEL | " + BnxtBench.VARIABLE + " | 06 | 3 REM_ACCESS_ERR, 4 WR_FLUSH_ERR"
      })
  void theUserDriverBlamesTheOldestRequestAndTheKernelTheOneThatFailed(
      DriverKind driver, String options, String index, String expected) {
    BnxtBench rig = new BnxtBench(driver, options).connect(16);
    rig.post(
        BnxtBench.write(1, 8, 0),
        BnxtBench.write(2, 8, 0),
        BnxtBench.write(3, 8, 0),
        BnxtBench.write(4));
    Completion error = completion(rig, Completion.Kind.SEND, Status.REM_ACCESS_ERR);
    error.position = rig.bench.fetchSends().get(2).position;
    rig.bench.context().sendQueue().report(error);
    assertThat(write(rig, error)).isEqualTo(HANDLE + index + "00".repeat(15) + "0107000000000000");
    assertThat(String.join(", ", rig.poll(8))).isEqualTo(expected);
  }

  @Test
  void afterATerminalCqeTheDriverFlushesWhatIsPostedThenAndLater() {
    BnxtBench rig = new BnxtBench(DriverKind.USER, "{}").connect(16);
    rig.bench.qp().postReceive(BnxtBench.receive(9));
    rig.post(BnxtBench.write(1), BnxtBench.write(2, 8, 0));
    rig.bench.fetchSends();
    rig.bench.completeSend(Status.WR_FLUSH_ERR);
    rig.bench.completeReceive(rig.bench.fetchReceives().get(0), Status.WR_FLUSH_ERR);
    assertThat(rig.bench.device().writerOf(1).unconsumed()).isZero();

    Completion terminal = completion(rig, Completion.Kind.TERMINAL, Status.SUCCESS);
    assertThat(rig.bench.context().sendQueue().reportTerminal(terminal)).isTrue();
    assertThat(write(rig, terminal)).isEqualTo(HANDLE + "00".repeat(16) + "1d00000000000000");
    assertThat(rig.poll(2)).containsExactly("1 WR_FLUSH_ERR", "2 WR_FLUSH_ERR");
    assertThat(rig.poll(2)).containsExactly("9 WR_FLUSH_ERR");
    rig.post(BnxtBench.write(3));
    assertThat(rig.poll(2)).containsExactly("3 WR_FLUSH_ERR");
  }

  @Test
  void aDatagramsCqeHoldsAll24BitsOfItsSource() {
    BnxtBench rig =
        new BnxtBench(DriverKind.USER, "{}").connect(QpType.UD, new QpCaps(1, 4, 1, 1, 0));
    rig.bench.qp().postReceive(BnxtBench.receive(9));
    Completion arrived = completion(rig, Completion.Kind.RECEIVE, Status.SUCCESS);
    arrived.opcode = Opcode.SEND_WITH_IMM;
    arrived.byteCount = 140;
    arrived.immediate = 0xfeedf00d;
    arrived.sourceQpn = 0xabcdef;
    arrived.sourceLid = 0x010203;
    assertThat(write(rig, arrived))
        .isEqualTo("8c0000000df0edfe" + HANDLE + "000000010203efcd" + "05002200000000ab");
    WorkCompletion wc = rig.bench.poll(1).get(0);
    assertThat(List.of(wc.sourceQpn, wc.sourceLid, wc.flags))
        .containsExactly(0xabcdef, 0x010203, 3);
  }

  @Test
  void anSrqReusesTagsInTheOrderInWhichTheyCompleted() {
    BnxtBench rig = new BnxtBench(DriverKind.USER, "{}");
    var srq = rig.bench.createSrq(3, 1);
    rig.connect(4);
    List.of(10, 11, 12).forEach(id -> srq.postReceive(BnxtBench.receive(id)));
    assertThat(srq.postReceive(BnxtBench.receive(13))).isFalse();
    List<ReceiveWqe> taken = rig.bench.fetchReceives();
    List.of(2, 0, 1).forEach(i -> rig.bench.completeReceive(taken.get(i), Status.SUCCESS));
    assertThat(rig.poll(4)).containsExactly("12 SUCCESS", "10 SUCCESS", "11 SUCCESS");
    List.of(13, 14, 15).forEach(id -> srq.postReceive(BnxtBench.receive(id)));
    assertThat(rig.bench.fetchReceives())
        .extracting(w -> (int) w.position)
        .containsExactly(3, 2, 0);
  }

  @Test
  void resetVoidsTheQpsCqesAndFreesItsSrqEntries() {
    BnxtBench rig = new BnxtBench(DriverKind.USER, "{}");
    var srq = rig.bench.createSrq(1, 1);
    rig.connect(4).post(BnxtBench.write(1));
    srq.postReceive(BnxtBench.receive(9));
    rig.bench.fetchSends();
    rig.bench.completeSend(Status.SUCCESS);
    rig.bench.completeReceive(rig.bench.fetchReceives().get(0), Status.SUCCESS);
    rig.bench.reset();
    assertThat(rig.poll(4)).isEmpty();
    assertThat(srq.postReceive(BnxtBench.receive(10))).isTrue();
  }

  /** The CQ was asked for 64 entries, so the user driver's has 129. */
  @ParameterizedTest
  @CsvSource({"USER, 3, 8", "KERNEL, 200, 0"})
  void theUserDriverTellsTheAdapterOfConsumedCqesOnceInHalfARing(
      DriverKind driver, int doorbells, int unknownToTheAdapter) {
    BnxtBench rig = new BnxtBench(driver, "{}").connect(200);
    rig.post(200, BnxtBench.write(1));
    rig.bench.fetchSends();
    rig.stores();
    for (int i = 0; i < 200; i++) {
      rig.bench.completeSend(Status.SUCCESS);
      assertThat(rig.poll(4)).hasSize(1);
    }
    assertThat(rig.stores()).hasSize(doorbells);
    assertThat(rig.bench.device().writerOf(1).unconsumed()).isEqualTo(unknownToTheAdapter);
  }

  @Test
  void aCqeWithAnUnknownHandleFailsOnePoll() {
    BnxtBench rig = new BnxtBench(DriverKind.USER, "{}").connect(4);
    Completion stray = completion(rig, Completion.Kind.SEND, Status.SUCCESS);
    stray.handle = 5;
    rig.bench.writeCqe(stray);
    assertThat(rig.bench.poll(1)).isNull();
    assertThat(rig.bench.poll(1)).isEmpty();
  }
}

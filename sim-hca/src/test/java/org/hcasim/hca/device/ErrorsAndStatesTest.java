package org.hcasim.hca.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hcasim.hca.verbs.Opcode.RDMA_READ;
import static org.hcasim.hca.verbs.Opcode.RDMA_WRITE;
import static org.hcasim.hca.verbs.Opcode.SEND;
import static org.hcasim.hca.verbs.Status.SUCCESS;
import static org.hcasim.hca.verbs.Status.WR_FLUSH_ERR;

import org.hcasim.core.Time;
import org.hcasim.hca.verbs.Access;
import org.hcasim.hca.verbs.AsyncEvent.Kind;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.RefusedException;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorsAndStatesTest {
  private final ScriptedHosts pair = new ScriptedHosts();

  private SendRequest write() {
    return pair.request(RDMA_WRITE, 0, 8);
  }

  private SendRequest withBadLkey() {
    SendRequest request = write();
    request.sges.clear().add(pair.a.region.address(), 8, pair.a.region.lkey() + 1);
    return request;
  }

  @Test
  void aBadLkeyFailsInItsTurnAndFlushesBothQueues() {
    pair.connect(QpType.RC).a.qp.postReceive(pair.a.receive(0, 8));
    assertThat(pair.run(write(), withBadLkey(), write()))
        .containsExactly(SUCCESS, Status.LOC_PROT_ERR, WR_FLUSH_ERR, WR_FLUSH_ERR);
    assertThat(pair.b.qp.state()).isEqualTo(QpState.RTS);

    pair.a.qp.postReceive(pair.a.receive(0, 8));
    pair.scheduler.run();
    assertThat(pair.a.statuses()).containsExactly(WR_FLUSH_ERR);
  }

  @Test
  void aWriteOneBytePastTheRegionPutsBothEndsInError() {
    SendRequest past = pair.connect(QpType.RC).request(RDMA_WRITE, 0, 9);
    past.remoteAddress += pair.b.region.lengthBytes() - 8;
    assertThat(pair.run(past, write())).containsExactly(Status.REM_ACCESS_ERR, WR_FLUSH_ERR);
    assertThat(pair.b.qp.state()).isEqualTo(QpState.ERR);
    assertThat(pair.b.events()).containsExactly(Kind.QP_ACCESS_ERR);
  }

  @Test
  void aWriteThatStartsOneByteBeforeTheRegionIsRefused() {
    SendRequest early = pair.connect(QpType.RC).request(RDMA_WRITE, 0, 8);
    early.remoteAddress--;
    assertThat(pair.run(early)).containsExactly(Status.REM_ACCESS_ERR);
  }

  @Test
  void aReadNeedsTheRightToReadUnlessItIsEmpty() {
    int writeOnly =
        pair.connect(QpType.RC)
            .b
            .context
            .register(pair.b.region.address(), 64, Access.LOCAL_WRITE | Access.REMOTE_WRITE)
            .rkey();
    SendRequest empty = pair.request(RDMA_READ, 0, 0);
    SendRequest read = pair.request(RDMA_READ, 0, 8);
    empty.rkey = writeOnly;
    read.rkey = writeOnly;
    assertThat(pair.run(empty, read)).containsExactly(SUCCESS, Status.REM_ACCESS_ERR);
  }

  @Test
  void aSendLongerThanItsReceiveFailsAtBothEnds() {
    pair.connect(QpType.RC).b.qp.postReceive(pair.b.receive(0, 1500));
    pair.b.qp.postReceive(pair.b.receive(4096, 4096));
    assertThat(pair.run(pair.request(SEND, 0, 1501))).containsExactly(Status.REM_INV_REQ_ERR);
    assertThat(pair.b.statuses()).containsExactly(Status.LOC_LEN_ERR, WR_FLUSH_ERR);
  }

  @Test
  void anUnalignedAtomicIsAnInvalidRequest() {
    assertThat(pair.connect(QpType.RC).run(pair.request(Opcode.ATOMIC_FETCH_AND_ADD, 4, 8)))
        .containsExactly(Status.REM_INV_REQ_ERR);
    assertThat(pair.b.events()).containsExactly(Kind.QP_REQ_ERR);
  }

  @Test
  void moreReadsThanTheResponderAllowsAreAnInvalidRequest() {
    pair.connect(QpType.RC, qp -> qp.maxDestRdAtomic = 1);
    SendRequest read = pair.request(RDMA_READ, 0, 1 << 19);
    assertThat(pair.run(read, read)).containsExactly(SUCCESS, Status.REM_INV_REQ_ERR);
  }

  @Test
  void aSendErrorOnUcStopsOnlyTheSendQueue() {
    pair.connect(QpType.UC).a.qp.postReceive(pair.a.receive(0, 8));
    assertThat(pair.run(withBadLkey(), write())).containsExactly(Status.LOC_PROT_ERR, WR_FLUSH_ERR);
    assertThat(pair.a.qp.state()).isEqualTo(QpState.SQE);
    pair.a.qp.modify(QpState.RTS, new QpAttributes());
    assertThat(pair.run(write())).containsExactly(SUCCESS);
  }

  @Test
  void drainingFinishesWhatHasStartedAndHoldsTheRest() {
    pair.connect(QpType.RC).a.post(write());
    pair.scheduler.runUntil(Time.US);
    pair.a.qp.modify(QpState.SQD, new QpAttributes());
    pair.a.post(write());
    assertThat(pair.a.events()).isEmpty();
    pair.scheduler.run();
    assertThat(pair.a.events()).containsExactly(Kind.SQ_DRAINED);
    assertThat(pair.a.statuses()).containsExactly(SUCCESS);

    pair.a.qp.modify(QpState.RTS, new QpAttributes());
    pair.scheduler.run();
    assertThat(pair.a.statuses()).containsExactly(SUCCESS);
  }

  @Test
  void resetEmptiesTheQueuesWithoutCompletionsAndTheQpWorksAgain() {
    pair.connect(QpType.RC).a.post(write(), write());
    pair.scheduler.runUntil(300 * Time.NS);
    pair.a.qp.modify(QpState.RESET, new QpAttributes());
    pair.b.qp.modify(QpState.RESET, new QpAttributes());
    pair.scheduler.run();
    assertThat(pair.a.statuses()).isEmpty();
    pair.join(qp -> {});
    assertThat(pair.run(write(), write(), write())).containsExactly(SUCCESS, SUCCESS, SUCCESS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nothingThatIsOnTheBusOutlivesAReset(boolean cqeOnItsWay) {
    pair.connect(QpType.RC).a.post(write());
    while (cqeOnItsWay && pair.a.counters().cqeWrites == 0) {
      pair.scheduler.runUntil(pair.scheduler.nowPs() + Time.NS);
    }
    pair.a.qp.modify(QpState.RESET, new QpAttributes());
    pair.b.qp.modify(QpState.RESET, new QpAttributes());
    pair.join(qp -> {}).scheduler.run();
    assertThat(pair.a.statuses()).isEmpty();
    assertThat(pair.run(write(), write())).containsExactly(SUCCESS, SUCCESS);
  }

  @Test
  void aQpCannotSkipAState() {
    pair.a.qp = pair.a.context.createQp(pair.a.init(QpType.RC));
    assertThatThrownBy(() -> pair.a.qp.modify(QpState.RTS, new QpAttributes()))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("RESET to RTS");
  }

  @Test
  void anOverrunLosesTheCompletionAndFailsTheQp() {
    pair.a.cq = pair.a.context.createCq(3);
    pair.connect(QpType.RC);
    assertThat(pair.run(write(), write(), write(), write(), write(), write()))
        .hasSizeBetween(3, 4)
        .containsOnly(SUCCESS);
    assertThat(pair.a.events()).containsExactly(Kind.CQ_ERR, Kind.QP_FATAL);
    assertThat(pair.a.adapter.view().overrunCqs()).hasSize(1);
    assertThat(pair.run(write())).as("a flush, after polling has made room").isEmpty();
  }
}

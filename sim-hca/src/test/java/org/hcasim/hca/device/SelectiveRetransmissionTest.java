package org.hcasim.hca.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.core.Time.MS;
import static org.hcasim.core.Time.US;
import static org.hcasim.hca.device.wire.RdmaPacket.Type.ATOMIC_RESPONSE;
import static org.hcasim.hca.device.wire.RdmaPacket.Type.READ_RESPONSE;
import static org.hcasim.hca.device.wire.RdmaPacket.Type.REQUEST;
import static org.hcasim.hca.verbs.Opcode.RDMA_READ;
import static org.hcasim.hca.verbs.Opcode.RDMA_WRITE;
import static org.hcasim.hca.verbs.Opcode.SEND;
import static org.hcasim.hca.verbs.Status.SUCCESS;
import static org.hcasim.hca.verbs.Status.WR_FLUSH_ERR;

import java.util.function.Consumer;
import org.hcasim.hca.device.ScriptedCable.Seen;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.Retransmission;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.junit.jupiter.api.Test;

class SelectiveRetransmissionTest {
  private final ScriptedHosts pair = new ScriptedHosts("{'ack_every': 4}");

  private ScriptedHosts connect() {
    return connect(unchanged -> {});
  }

  private ScriptedHosts connect(Consumer<QpAttributes> change) {
    return pair.connect(
        QpType.RC, change.andThen(qp -> qp.retransmission = Retransmission.SELECTIVE));
  }

  @Test
  void onlyTheLostPacketOfAWriteIsSentAgain() {
    byte[] data = connect().a.fill(0, 6144);
    pair.cable.loseOnce(REQUEST, 2);
    assertThat(pair.run(pair.request(RDMA_WRITE, 0, 4096), pair.request(RDMA_WRITE, 4096, 2048)))
        .containsExactly(SUCCESS, SUCCESS);
    assertThat(pair.cable.psns(REQUEST)).containsExactly(0, 1, 2, 3, 4, 5, 2);
    assertThat(pair.cable.seen(REQUEST)).extracting(Seen::extensionBytes).containsOnly(16);
    assertThat(pair.b.read(0, data.length)).isEqualTo(data);
    assertThat(pair.scheduler.nowPs()).isLessThan(30 * US);
  }

  @Test
  void aLaterWriteIsPlacedAtOnceButCompletesInItsTurn() {
    connect(qp -> qp.timeout = 0).cable.loses = seen -> seen.source() == 0 && seen.psn() == 0;
    byte[] data = pair.a.fill(4096, 2048);
    pair.a.post(pair.request(RDMA_WRITE, 0, 1024), pair.request(RDMA_WRITE, 4096, 2048));
    pair.scheduler.run();
    assertThat(pair.b.read(4096, 2048)).isEqualTo(data);
    assertThat(pair.a.statuses()).isEmpty();
  }

  @Test
  void psnsWrapAt24Bits() {
    connect(qp -> qp.sendPsn = qp.receivePsn = 0xff_fffe);
    pair.cable.loseOnce(REQUEST, 0xff_ffff);
    assertThat(pair.run(pair.request(RDMA_WRITE, 0, 4096))).containsExactly(SUCCESS);
    assertThat(pair.cable.psns(REQUEST)).containsExactly(0xff_fffe, 0xff_ffff, 0, 1, 0xff_ffff);
  }

  @Test
  void anImmediateWaitsForTheFirstPacketOfItsWrite() {
    byte[] data = connect().a.fill(0, 3000);
    pair.b.postReceive(8192, 0);
    pair.cable.loseOnce(REQUEST, 0);
    assertThat(pair.run(pair.request(Opcode.RDMA_WRITE_WITH_IMM, 0, 3000)))
        .containsExactly(SUCCESS);
    assertThat(pair.cable.psns(REQUEST)).containsExactly(0, 1, 2, 0);
    assertThat(pair.b.poll()).map(completion -> (long) completion.byteCount).containsExactly(3000L);
    assertThat(pair.b.read(0, 3000)).isEqualTo(data);
  }

  @Test
  void heldSendsTakeTheirReceivesInOrderAlsoAfterAnRnrWait() {
    byte[] data = connect().a.fill(0, 300);
    pair.b.postReceive(0, 100);
    pair.scheduler.schedule(
        unused -> {
          pair.b.postReceive(100, 100);
          pair.b.postReceive(200, 100);
        },
        0,
        MS / 2);
    pair.cable.loseOnce(REQUEST, 0);
    assertThat(
            pair.run(
                pair.request(SEND, 0, 100),
                pair.request(SEND, 100, 100),
                pair.request(SEND, 200, 100)))
        .containsExactly(SUCCESS, SUCCESS, SUCCESS);
    assertThat(pair.cable.psns(REQUEST)).containsExactly(0, 1, 2, 0, 1);
    assertThat(pair.b.read(0, 300)).isEqualTo(data);
  }

  @Test
  void onlyTheLostPartOfAReadIsAskedForAgain() {
    byte[] data = connect().b.fill(0, 4000);
    pair.cable.loseOnce(READ_RESPONSE, 1);
    assertThat(pair.run(pair.request(RDMA_READ, 0, 4000), pair.request(RDMA_WRITE, 8192, 8)))
        .containsExactly(SUCCESS, SUCCESS);
    assertThat(pair.cable.psns(REQUEST)).containsExactly(0, 4, 1);
    assertThat(pair.cable.psns(READ_RESPONSE)).containsExactly(0, 1, 2, 3, 1);
    assertThat(pair.a.read(0, 4000)).isEqualTo(data);
  }

  @Test
  void aReadRequestThatComesTwiceIsAnsweredOnceAndThenAskedForAgain() {
    byte[] data = connect().b.fill(0, 2000);
    pair.cable.loses =
        seen -> seen.type() == READ_RESPONSE && pair.cable.seen(READ_RESPONSE).size() <= 2;
    assertThat(pair.run(pair.request(RDMA_READ, 0, 2000))).containsExactly(SUCCESS);
    assertThat(pair.cable.psns(REQUEST)).containsExactly(0, 0, 0);
    assertThat(pair.cable.psns(READ_RESPONSE)).containsExactly(0, 1, 0, 1);
    assertThat(pair.a.read(0, 2000)).isEqualTo(data);
  }

  @Test
  void aReadSeesTheWriteThatItOvertook() {
    byte[] data = connect().a.fill(0, 64);
    pair.cable.loseOnce(REQUEST, 0);
    SendRequest readBack = pair.request(RDMA_READ, 4096, 64);
    readBack.remoteAddress = pair.b.region.address();
    pair.run(pair.request(RDMA_WRITE, 0, 64), readBack);
    assertThat(pair.cable.psns(REQUEST)).containsExactly(0, 1, 0);
    assertThat(pair.a.read(4096, 64)).isEqualTo(data);
  }

  @Test
  void anAtomicWhoseAnswerIsLostIsNotDoneTwice() {
    connect().cable.loseOnce(ATOMIC_RESPONSE, 0);
    assertThat(pair.run(add(0), add(8), add(16))).containsExactly(SUCCESS, SUCCESS, SUCCESS);
    assertThat(pair.cable.psns(REQUEST)).containsExactly(0, 1, 2, 0);
    assertThat(new long[] {pair.a.word(0), pair.a.word(8), pair.a.word(16), pair.b.word(0)})
        .containsExactly(0, 5, 10, 15);
  }

  @Test
  void anEarlyWriteWithABadKeyFailsInItsTurn() {
    connect().cable.loseOnce(REQUEST, 0);
    SendRequest bad = pair.request(RDMA_WRITE, 8, 8);
    bad.rkey++;
    assertThat(pair.run(pair.request(RDMA_WRITE, 0, 8), bad, pair.request(RDMA_WRITE, 16, 8)))
        .containsExactly(SUCCESS, Status.REM_ACCESS_ERR, WR_FLUSH_ERR);
  }

  @Test
  void aDeadPeerGetsOnePacketAfterEachTimeout() {
    connect(qp -> qp.retryCount = 2).cable.loses = seen -> true;
    assertThat(pair.run(pair.request(RDMA_WRITE, 0, 3000))).containsExactly(Status.RETRY_EXC_ERR);
    assertThat(pair.cable.psns(REQUEST)).containsExactly(0, 1, 2, 0, 0);
  }

  private SendRequest add(int resultOffset) {
    SendRequest request = pair.request(Opcode.ATOMIC_FETCH_AND_ADD, resultOffset, 8);
    request.remoteAddress = pair.b.region.address();
    request.compareAdd = 5;
    return request;
  }
}

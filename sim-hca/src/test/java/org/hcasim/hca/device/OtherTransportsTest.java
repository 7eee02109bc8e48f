package org.hcasim.hca.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hcasim.hca.device.wire.RdmaPacket.Type.REQUEST;
import static org.hcasim.hca.verbs.Opcode.SEND;
import static org.hcasim.hca.verbs.Status.SUCCESS;

import java.util.List;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AsyncEvent;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpInit;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SharedReceiveQueue;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;
import org.junit.jupiter.api.Test;

/** UC, UD, XRC and shared receive queues. */
class OtherTransportsTest {
  private static final int QKEY = 0x1234;

  private final ScriptedHosts pair = new ScriptedHosts();

  private SendRequest datagram(int lengthBytes, int qkey) {
    SendRequest request = pair.request(SEND, 0, lengthBytes);
    request.addressHandle =
        pair.a.context.createAddressHandle(AddressAttributes.of(pair.b.context.lid(0), 0));
    request.remoteQpn = pair.b.qp.number();
    request.remoteQkey = qkey;
    return request;
  }

  @Test
  void ucDropsTheMessageWithTheGapAndReusesItsReceive() {
    pair.connect(QpType.UC).b.qp.postReceive(pair.b.receive(0, 4096));
    byte[] second = pair.a.fill(8192, 2000);
    pair.cable.loseOnce(REQUEST, 1);
    assertThat(pair.run(pair.request(SEND, 0, 3000), pair.request(SEND, 8192, 2000)))
        .containsExactly(SUCCESS, SUCCESS);
    assertThat(pair.b.poll()).extracting(completion -> completion.byteCount).containsExactly(2000L);
    assertThat(pair.b.read(0, 2000)).isEqualTo(second);
    assertThat(pair.cable.log).extracting(ScriptedCable.Seen::type).containsOnly(REQUEST);
    assertThat(pair.b.counters().droppedMessages).isEqualTo(1);
  }

  @Test
  void ucCountsAMessageOnceIfItsFirstPacketIsLost() {
    pair.connect(QpType.UC).b.qp.postReceive(pair.b.receive(0, 4096));
    pair.cable.loseOnce(REQUEST, 0);
    pair.run(pair.request(SEND, 0, 4000), pair.request(SEND, 8192, 2000));
    assertThat(pair.b.poll()).extracting(completion -> completion.byteCount).containsExactly(2000L);
    assertThat(pair.b.counters().droppedMessages).isEqualTo(1);
  }

  @Test
  void aDatagramLandsAfterFortyBytesOfRoom() {
    pair.connect(QpType.UD, qp -> qp.qkey = QKEY).b.qp.postReceive(pair.b.receive(0, 140));
    byte[] data = pair.a.fill(0, 100);
    pair.run(datagram(100, QKEY));
    WorkCompletion received = pair.b.poll().get(0);
    assertThat(received.byteCount).isEqualTo(140);
    assertThat(received.sourceQpn).isEqualTo(pair.a.qp.number());
    assertThat(pair.b.read(40, 100)).isEqualTo(data);
  }

  @Test
  void aWrongQkeyOrNoReceiveDropsADatagramSilently() {
    pair.connect(QpType.UD, qp -> qp.qkey = QKEY).b.qp.postReceive(pair.b.receive(0, 140));
    assertThat(pair.run(datagram(1, QKEY + 1), datagram(2, QKEY), datagram(3, QKEY)))
        .containsExactly(SUCCESS, SUCCESS, SUCCESS);
    assertThat(pair.b.poll()).extracting(completion -> completion.byteCount).containsExactly(42L);
  }

  @Test
  void aDatagramMustFitOnePacket() {
    assertThat(pair.connect(QpType.UD).run(datagram(1025, 0))).containsExactly(Status.LOC_LEN_ERR);
  }

  @Test
  void anSrqRaisesItsLimitOnceAndIsNotFlushed() {
    SharedReceiveQueue srq = pair.b.context.createSrq(8, 1);
    for (int i = 0; i < 5; i++) {
      srq.postReceive(pair.b.receive(100L * i, 100));
    }
    srq.armLimit(4);
    QpInit init = pair.b.init(QpType.RC);
    init.srq = srq;
    pair.b.qp = pair.b.context.createQp(init);
    pair.a.qp = pair.a.context.createQp(pair.a.init(QpType.RC));
    SendRequest send = pair.join(qp -> {}).request(SEND, 0, 50);

    pair.run(send);
    assertThat(pair.b.events()).isEmpty();
    pair.run(send, send);
    pair.b.qp.modify(QpState.ERR, new QpAttributes());
    pair.scheduler.run();
    assertThat(pair.b.events())
        .containsExactly(AsyncEvent.Kind.SRQ_LIMIT_REACHED, AsyncEvent.Kind.QP_LAST_WQE_REACHED);
    assertThat(pair.b.statuses()).containsExactly(SUCCESS, SUCCESS, SUCCESS);
  }

  @Test
  void anXrcRequestPicksItsSrqByNumber() {
    List<SharedReceiveQueue> srqs =
        List.of(
            pair.b.context.createXrcSrq(4, 1, pair.b.cq),
            pair.b.context.createXrcSrq(4, 1, pair.b.cq));
    srqs.get(0).postReceive(pair.b.receive(1000, 100));
    srqs.get(1).postReceive(pair.b.receive(2000, 100));
    pair.a.qp =
        pair.a.context.createQp(
            new QpInit(QpType.XRC_SEND, new QpCaps(8, 0, 1, 0, 0), pair.a.cq, pair.a.cq));
    pair.b.qp =
        pair.b.context.createQp(
            new QpInit(QpType.XRC_RECV, new QpCaps(0, 0, 0, 0, 0), pair.b.cq, pair.b.cq));
    SendRequest second = pair.join(qp -> {}).request(SEND, 0, 50);
    second.remoteSrqn = srqs.get(1).number();
    SendRequest nowhere = pair.request(SEND, 0, 50);
    nowhere.remoteSrqn = 0x777;

    assertThat(pair.run(second, nowhere)).containsExactly(SUCCESS, Status.REM_INV_REQ_ERR);
    assertThat(pair.b.poll()).extracting(completion -> completion.wrId).containsExactly(2000L);
  }
}

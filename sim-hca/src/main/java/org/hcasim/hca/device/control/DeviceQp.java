package org.hcasim.hca.device.control;

import java.util.function.Consumer;
import org.hcasim.hca.device.completion.DeviceCq;
import org.hcasim.hca.device.completion.QpCompletions;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.QpContext;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.format.ReceiveQueueReader;
import org.hcasim.hca.device.key.SignatureError;
import org.hcasim.hca.device.pipeline.QpPipeline;
import org.hcasim.hca.device.port.AdapterPort;
import org.hcasim.hca.device.port.PacketSink;
import org.hcasim.hca.device.port.QpPort;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.qp.QpErrors;
import org.hcasim.hca.device.qp.QpMonitor;
import org.hcasim.hca.device.receive.ClaimedReceive;
import org.hcasim.hca.device.receive.DoorbellRecordWatch;
import org.hcasim.hca.device.receive.ReceivePrefetcher;
import org.hcasim.hca.device.receive.Responder;
import org.hcasim.hca.device.send.Requester;
import org.hcasim.hca.device.transport.Transports;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.verbs.AsyncEvent;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.Retransmission;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/** One QP in the adapter. It assembles the stages, and tells each about changes of state. */
public final class DeviceQp implements PacketSink, QpErrors {
  private final QpCore qp;
  private final QpPipeline pipeline;
  private final QpPort port;
  private final QpCompletions completions;
  private final Requester requester;
  private final ClaimedReceive receive;
  private final Responder responder;
  private final DoorbellRecordWatch recordWatch;
  private final Transports transports;

  /** The number of the first MMIO store made since the QP was created or last reset. */
  private long firstValidStore;

  private boolean wasReset;
  private Retransmission retransmission = Retransmission.GO_BACK_N;

  public DeviceQp(QpParts parts, QpContext context, Consumer<AsyncEvent> events) {
    Transports.Transport transport = parts.transports().of(context.type());
    AdapterPort adapterPort = parts.ports().get(context.portIndex());
    ReceivePrefetcher receiveQueue = receiveQueue(parts, context, events);
    DeviceCq sendCq = parts.queues().cqs().get(context.sendCqn());
    DeviceCq receiveCq = parts.queues().cqs().get(context.receiveCqn());
    pipeline = parts.pipeline().addQp();
    int unit = pipeline.unitIndex();
    qp =
        new QpCore(
            context,
            transport.service(),
            adapterPort.fabricPort(),
            parts.send().scheduler(),
            self -> new QpMonitor(self, unit, parts.send().counters(), parts.failures()),
            events);
    port = new QpPort(qp, adapterPort);
    completions = new QpCompletions(context, pipeline, parts.reusedCqe(), sendCq, receiveCq);
    requester =
        new Requester(parts.send(), qp, pipeline, port, completions, this, transport.newSender());
    receive = new ClaimedReceive(parts.receive(), qp, completions, this, receiveQueue);
    responder =
        new Responder(parts.receive(), qp, pipeline, port, receive, this, transport.newReceiver());
    recordWatch = parts.recordWatch();
    transports = parts.transports();
  }

  public QpCore core() {
    return qp;
  }

  public QpCompletions completions() {
    return completions;
  }

  public void sendDoorbellRung() {
    requester.doorbellRung();
  }

  public void receiveDoorbellRung() {
    receive.doorbellRung();
  }

  @Override
  public QpPort port() {
    return port;
  }

  @Override
  public void receiveRequest(RdmaPacket request) {
    responder.receive(request);
  }

  @Override
  public long receiveResponse(RdmaPacket response) {
    return requester.receiveResponse(response);
  }

  /**
   * On hardware a create or reset command arrives after the doorbells before it, and undoes them.
   */
  public void ignoreStoresBefore(long store) {
    firstValidStore = store;
  }

  public boolean ignoresStore(long store) {
    return store < firstValidStore;
  }

  /** Makes a move that {@link QpMoveCheck} has passed. */
  public void move(QpMove move) {
    if (move.to() == QpState.RESET) {
      reset();
    } else if (move.to() == QpState.ERR) {
      responder.disconnect();
      enterError();
    } else {
      if (move.from() == QpState.RESET && wasReset) {
        pipeline.loadContext();
      }
      if (move.setsPeer() && transports.retransmits(qp.context().type())) {
        useRetransmission(move.attributes().retransmission);
      }
      qp.setAttributes(move);
      port.setAttributes(move);
      requester.setAttributes(move);
      responder.setAttributes(move);
    }
    qp.setState(move.to());
    requester.stateChanged(move.from());
  }

  public void destroy() {
    pipeline.leaveUnit();
  }

  @Override
  public void sendFailed() {
    enterError();
  }

  @Override
  public void receiveFailed(String cause) {
    qp.monitor().failed(cause);
    failFromOutsideSendSide();
  }

  public void cqOverran(DeviceCq cq) {
    if (completions.uses(cq) && qp.state() != QpState.ERR && qp.state() != QpState.RESET) {
      qp.raise(AsyncEvent.Kind.QP_FATAL);
      failFromOutsideSendSide();
    }
  }

  public void signatureFailed(SignatureError error) {
    Completion cqe = completions.begin(Completion.Kind.SIGNATURE_ERROR, Status.SUCCESS);
    cqe.signatureError = error;
    completions.addToSendCq(cqe, qp.nowPs(), false);
  }

  private static @Nullable ReceivePrefetcher receiveQueue(
      QpParts parts, QpContext context, Consumer<AsyncEvent> events) {
    if (context.srqn() != Completion.NO_SRQ) {
      return parts.queues().srqs().get(context.srqn());
    }
    ReceiveQueueReader reader = context.receiveQueue();
    return reader == null
        ? null
        : new ReceivePrefetcher(parts.receive(), reader, Completion.NO_SRQ, null, events);
  }

  private void useRetransmission(Retransmission way) {
    if (way != retransmission) {
      retransmission = way;
      requester.useTransport(transports.sender(way));
      responder.changeTransport(present -> transports.receiver(way, present, responder::resume));
    }
  }

  private void failFromOutsideSendSide() {
    QpState previous = qp.state();
    enterError();
    requester.stateChanged(previous);
  }

  private void enterError() {
    if (qp.state() == QpState.ERR) {
      return;
    }
    qp.setState(QpState.ERR);
    requester.flush();
    receive.flush();
    ReceiveQueueReader ownQueue = qp.context().receiveQueue();
    if (qp.context().srqn() != Completion.NO_SRQ) {
      qp.raise(AsyncEvent.Kind.QP_LAST_WQE_REACHED);
    } else if (ownQueue != null) {
      recordWatch.watch(ownQueue, receive);
    }
  }

  private void reset() {
    wasReset = true;
    completions.reset();
    pipeline.dropContext();
    port.reset();
    requester.reset();
    receive.reset();
    responder.disconnect();
    qp.monitor().reset();
    ReceiveQueueReader ownQueue = qp.context().receiveQueue();
    if (ownQueue != null) {
      recordWatch.unwatch(ownQueue, receive);
    }
  }
}

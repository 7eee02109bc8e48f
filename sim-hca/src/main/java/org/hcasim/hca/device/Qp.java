package org.hcasim.hca.device;

import java.util.function.Consumer;
import org.hcasim.fabric.RateLimiter;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.QpContext;
import org.hcasim.hca.device.format.SendQueueReader;
import org.hcasim.hca.verbs.AsyncEvent;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/** One QP in the adapter: its context, its stages, and the moves between its states. */
final class Qp {
  final Device device;
  final QpContext context;
  final int qpn;
  final QpType type;
  final int service;
  final DevicePort port;
  final int portAddress;
  final ProcessingUnit unit;
  final Cq sendCq;
  final Cq receiveCq;

  // The stages, in the order that a request meets them.
  final WqeFetcher fetcher;
  final SendQueue sendQueue;
  final Requester requester;
  final Responder responder;
  final Receiver receiver;
  final Responses responses;
  final Reliability reliability;
  final QpMonitor monitor;

  private final Consumer<AsyncEvent> events;

  QpState state = QpState.RESET;
  Transmitter transmitter;
  @Nullable RateLimiter limiter;
  int peerAddress;
  int peerQpn;
  int flowLabel;
  int serviceLevel;
  int mtuShift;
  int minRnrTimer;
  int qkey;
  int remoteAccess;
  boolean contextCached;
  long nextCongestionNoticePs;

  /** When the payload that it has written so far is all in host memory. */
  long dataVisiblePs;

  /** Rises when the program ends the connection, so that requests still in hand go unanswered. */
  int connection;

  private boolean established;
  private boolean draining;

  Qp(
      Device device,
      QpContext context,
      @Nullable ReceiveQueue receiveQueue,
      ProcessingUnit unit,
      Consumer<AsyncEvent> events) {
    this.device = device;
    this.context = context;
    this.qpn = context.qpn();
    this.type = context.type();
    this.service = Transport.service(type);
    this.port = device.ports.get(context.portIndex());
    this.portAddress = port.fabricPort.address();
    this.transmitter = port.transmitter(0);
    this.unit = unit;
    this.sendCq = device.cqs.get(context.sendCqn());
    this.receiveCq = device.cqs.get(context.receiveCqn());
    this.events = events;
    this.sendQueue = new SendQueue(this);
    this.requester = new Requester(this, sendQueue);
    this.reliability = new Reliability(this, sendQueue);
    this.fetcher = new WqeFetcher(this);
    this.responder = new Responder(this);
    this.receiver = new Receiver(this, receiveQueue);
    this.responses = new Responses(this);
    this.monitor = new QpMonitor(this);
  }

  int mtuBytes() {
    return 1 << mtuShift;
  }

  /** In an error state too, since each WQE is flushed. */
  boolean readsSendQueue() {
    return state != QpState.RESET && state != QpState.INIT && state != QpState.RTR;
  }

  boolean accepts(RdmaPacket packet) {
    if (packet.service != service || packet.destination != portAddress) {
      return false;
    }
    if (state == QpState.RTR && !established && !type.isDatagram()) {
      established = true;
      raise(AsyncEvent.Kind.COMM_EST);
    }
    boolean fromPeer = type.isDatagram() || packet.source == peerAddress;
    return fromPeer && state != QpState.RESET && state != QpState.INIT && state != QpState.ERR;
  }

  /** Makes a move that has been checked. */
  void moveTo(QpState next, QpAttributes attributes) {
    QpState previous = state;
    switch (next) {
      case RESET -> reset();
      case INIT -> {
        qkey = attributes.qkey;
        remoteAccess = attributes.remoteAccess;
      }
      case RTR -> setPath(attributes);
      case RTS -> {
        if (previous == QpState.RTR) {
          reliability.configure(attributes);
        }
      }
      case ERR -> {
        stopAnswering();
        enterError();
      }
      case SQD, SQE -> {}
    }
    state = next;
    draining = next == QpState.SQD && (draining || previous == QpState.RTS);
    noteDrained();
    requester.advance();
  }

  /** In SQD, tells the program once every started send has ended. */
  void noteDrained() {
    if (draining && (sendQueue.head == null || !sendQueue.head.started)) {
      draining = false;
      raise(AsyncEvent.Kind.SQ_DRAINED);
    }
  }

  /** The oldest WQE ends in an error. On UC and UD only the send queue stops. */
  void failSend(Wqe wqe, Status status, String cause) {
    sendQueue.complete(wqe, status, device.scheduler.nowPs(), null);
    monitor.failed(status + ": " + cause);
    if (type.isReliable()) {
      enterError();
    } else {
      state = QpState.SQE;
      reliability.abandon();
      sendQueue.flush();
    }
  }

  /** The responder has met something that the connection cannot survive. */
  void fail(String cause) {
    monitor.failed(cause);
    enterError();
    requester.advance();
  }

  void failWithCq() {
    if (state != QpState.ERR && state != QpState.RESET) {
      raise(AsyncEvent.Kind.QP_FATAL);
      enterError();
      requester.advance();
    }
  }

  void raise(AsyncEvent.Kind kind) {
    events.accept(new AsyncEvent(kind, qpn, device.scheduler.nowPs()));
  }

  private void setPath(QpAttributes attributes) {
    peerAddress = attributes.destinationLid - 1;
    peerQpn = attributes.destinationQpn;
    flowLabel = qpn * 0x1_0001 + peerQpn;
    serviceLevel = attributes.serviceLevel;
    transmitter = port.transmitter(serviceLevel);
    limiter = port.fabricPort.newRateLimiter();
    mtuShift =
        Integer.numberOfTrailingZeros(
            attributes.pathMtuBytes == 0 ? port.fabricPort.mtuBytes() : attributes.pathMtuBytes);
    minRnrTimer = attributes.minRnrTimer;
    established = false;
    responder.start(attributes.receivePsn);
    responses.start(attributes.maxDestRdAtomic);
  }

  private void enterError() {
    if (state == QpState.ERR) {
      return;
    }
    state = QpState.ERR;
    draining = false;
    reliability.abandon();
    SendQueueReader reader = context.sendQueue();
    Completion terminal =
        device.completion.begin(Completion.Kind.TERMINAL, context, Status.SUCCESS);
    if (reader != null && reader.reportTerminal(terminal)) {
      sendCq.add(terminal, this, device.scheduler.nowPs(), false);
      if (receiveCq != sendCq) {
        receiveCq.add(terminal, this, device.scheduler.nowPs(), false);
      }
    }
    sendQueue.flush();
    receiver.flush();
    if (receiver.hasOwnQueue()) {
      device.flushing.put(receiver.countAddress(), this);
    } else if (context.srqn() != Completion.NO_SRQ) {
      raise(AsyncEvent.Kind.QP_LAST_WQE_REACHED);
    }
  }

  private void stopAnswering() {
    connection++;
    responses.reset();
  }

  private void reset() {
    reliability.abandon();
    sendQueue.discard();
    fetcher.reset();
    receiver.reset();
    stopAnswering();
    monitor.reset();
    device.flushing.remove(receiver.countAddress(), this);
  }
}

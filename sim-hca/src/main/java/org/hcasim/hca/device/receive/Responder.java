package org.hcasim.hca.device.receive;

import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.pipeline.QpPipeline;
import org.hcasim.hca.device.port.QpPort;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.qp.QpErrors;
import org.hcasim.hca.device.spec.AdapterTiming;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.device.wire.Trip;
import org.hcasim.hca.verbs.Opcode;

/**
 * The receive side of one QP. It times each request packet's way through the adapter; the transport
 * decides what the packet does. A packet holds the port's buffer while it waits for the processing
 * unit and the bus. The fixed delays come after that, and hold no buffer.
 */
public final class Responder {
  private final ReceiveParts parts;
  private final QpCore qp;
  private final QpPipeline pipeline;
  private final QpPort port;
  private final ClaimedReceive receive;
  private ReceiveTransport transport;
  private long lastFreePs;
  private long lastAnswerPs;

  /** Requests that are waiting out {@code path_delay} before they are looked at. */
  private int requestsOnPath;

  /** Requests in the stage {@code UNIT_AND_BUS} that will be answered after it. */
  private int answersAtUnit;

  /** Rises when the program ends the connection, so that requests still here go unanswered. */
  private int connection;

  public Responder(
      ReceiveParts parts,
      QpCore qp,
      QpPipeline pipeline,
      QpPort port,
      ClaimedReceive receive,
      QpErrors errors,
      Function<ReceiveTransport.Parts, ReceiveTransport> newTransport) {
    this.parts = parts;
    this.qp = qp;
    this.pipeline = pipeline;
    this.port = port;
    this.receive = receive;
    this.transport =
        newTransport.apply(new ReceiveTransport.Parts(parts, qp, pipeline, port, receive, errors));
  }

  /** Changes the transport of a QP that is not connected. */
  public void changeTransport(UnaryOperator<ReceiveTransport> change) {
    transport = change.apply(transport);
  }

  public void setAttributes(QpMove move) {
    transport.setAttributes(move);
  }

  /** The program has moved the QP to RESET or ERR. */
  public void disconnect() {
    connection++;
    transport.discardAnswers();
  }

  /**
   * A request is normally taken at once and {@code path_delay} added to its effects, which saves an
   * event. That would be wrong if a receive were posted during the delay. So a request that finds
   * none waits the delay out first, and so do those behind it on its QP.
   */
  public void receive(RdmaPacket packet) {
    ArrivedRequest request = parts.arrivals().take();
    request.begin(this, packet, connection);
    admit(request);
  }

  /** Takes a request that the transport has held, once the pass in progress has ended. */
  public void resume(HeldRequest packet) {
    ArrivedRequest request = parts.arrivals().take();
    request.begin(this, packet, connection);
    request.resumed = true;
    request.holdsBuffer = false;
    enter(request, ArrivedRequest.Stage.RESUMED, qp.nowPs());
  }

  private void admit(ArrivedRequest request) {
    RdmaPacket packet = request.packet;
    long delayPs = parts.spec().pathDelayPs();
    if (requestsOnPath == 0 && (delayPs == 0 || !lacksReceiveFor(packet))) {
      process(request, 0);
      return;
    }
    long endPs = qp.nowPs() + delayPs;
    // It keeps its buffer only if the QP's backlog on the bus would outlast the delay anyway.
    if (lastFreePs <= endPs) {
      releaseBuffer(request);
    }
    requestsOnPath++;
    enter(request, ArrivedRequest.Stage.PATH_DELAY, endPs);
  }

  void endStage(ArrivedRequest request) {
    boolean connected = request.connection == connection;
    switch (request.stage) {
      case RESUMED -> {
        if (connected && qp.accepts(request.packet)) {
          admit(request);
        } else {
          discard(request);
        }
      }
      case PATH_DELAY -> {
        requestsOnPath--;
        if (connected && qp.accepts(request.packet)) {
          process(request, parts.spec().pathDelayPs());
        } else {
          discard(request);
        }
      }
      case UNIT_AND_BUS -> {
        if (request.answer == ArrivedRequest.Answer.NONE) {
          discard(request);
        } else {
          answersAtUnit--;
          releaseBuffer(request);
          enter(request, ArrivedRequest.Stage.RECEIVE_LATENCY, request.answerPs);
        }
      }
      case RECEIVE_LATENCY -> {
        if (connected) {
          transport.answer(request);
        }
        discard(request);
      }
    }
  }

  private boolean lacksReceiveFor(RdmaPacket packet) {
    Opcode verb = packet.verb();
    boolean needsOne = verb.isSend() ? packet.isFirst() : verb.hasImmediate();
    return needsOne && !transport.hasReceiveFor(packet, receive);
  }

  /** Takes a request that has already waited out this much of {@code path_delay}. */
  private void process(ArrivedRequest request, long waitedPs) {
    RdmaPacket packet = request.packet;
    AdapterTiming timing = parts.timing();
    Pass pass = pipeline.begin(timing.packetPs());
    Trip trip = packet.tripCount() > 0 ? packet.trip(0) : null;
    if (trip != null) {
      trip.deliveredPs = qp.nowPs() + parts.spec().pathDelayPs() - waitedPs;
    }
    transport.receive(request, pass);
    long freePs = pass.finish();
    long donePs =
        parts.dma().scheduleWrites(pipeline, freePs + timing.receiveLatencyPs() - waitedPs);
    if (request.completesReceive) {
      Completion cqe = receive.beginCqe(packet);
      transport.describeMessage(packet, cqe);
      receive.complete(cqe, trip, donePs);
    }
    if (request.answer == ArrivedRequest.Answer.ACKNOWLEDGEMENT) {
      if (trip != null) {
        trip.respondedPs = donePs;
      }
      donePs += timing.transmitLatencyPs();
    } else if (request.answer != ArrivedRequest.Answer.NONE) {
      // Reads do not pass writes.
      donePs = Math.max(donePs, pipeline.dataVisiblePs());
    }
    lastFreePs = Math.max(lastFreePs, freePs);
    lastAnswerPs = Math.max(lastAnswerPs, donePs);
    request.answerPs = lastAnswerPs;
    passOn(request);
  }

  /**
   * A request saves an event if nothing is left to do at the end of {@code UNIT_AND_BUS}. Answers
   * that are due together go out in the order in which they enter their last stage, so it may not
   * enter that stage before an earlier request has.
   */
  private void passOn(ArrivedRequest request) {
    if (request.answer == ArrivedRequest.Answer.NONE) {
      enter(request, ArrivedRequest.Stage.UNIT_AND_BUS, lastFreePs);
    } else if (answersAtUnit == 0
        && (!request.holdsBuffer || port.releaseAhead(request.packet, lastFreePs))) {
      request.holdsBuffer = false;
      enter(request, ArrivedRequest.Stage.RECEIVE_LATENCY, request.answerPs);
    } else {
      answersAtUnit++;
      enter(request, ArrivedRequest.Stage.UNIT_AND_BUS, lastFreePs);
    }
  }

  private void enter(ArrivedRequest request, ArrivedRequest.Stage stage, long endPs) {
    request.stage = stage;
    parts.scheduler().schedule(request, endPs);
  }

  private void releaseBuffer(ArrivedRequest request) {
    if (request.holdsBuffer) {
      request.holdsBuffer = false;
      port.release(request.packet);
    }
  }

  private void discard(ArrivedRequest request) {
    releaseBuffer(request);
    if (!request.resumed) {
      port.recycle(request.packet);
    }
    parts.arrivals().give(request);
  }
}

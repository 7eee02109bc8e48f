package org.hcasim.hca.device.send;

import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.hcasim.core.Time;
import org.hcasim.core.Timer;
import org.hcasim.hca.device.completion.QpCompletions;
import org.hcasim.hca.device.format.QpMove;
import org.hcasim.hca.device.key.KeyUpdate;
import org.hcasim.hca.device.observe.Milestone;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.hca.device.pipeline.Pass;
import org.hcasim.hca.device.pipeline.QpPipeline;
import org.hcasim.hca.device.port.OutgoingPacket;
import org.hcasim.hca.device.port.PacketSource;
import org.hcasim.hca.device.port.QpPort;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.qp.QpErrors;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.Status;

/**
 * The send side of one QP. It starts WQEs in order, and decides whether the next packet may go.
 *
 * <p>Every event that can unblock the queue enters through this class, which then looks for work.
 * The fetcher, the packetizer and the transport only change their own state.
 */
public final class Requester extends PacketSource implements SendTransport.Timers {
  private final SendParts parts;
  private final QpCore qp;
  private final QpPipeline pipeline;
  private final ActiveWqes wqes;
  private final WqeFetcher fetcher;
  private final Packetizer packetizer;
  private final QpErrors errors;
  private SendTransport transport;
  private long keyUpdatesDonePs;

  public Requester(
      SendParts parts,
      QpCore qp,
      QpPipeline pipeline,
      QpPort port,
      QpCompletions completions,
      QpErrors errors,
      Function<SendTransport.Parts, SendTransport> newTransport) {
    super(port);
    this.parts = parts;
    this.qp = qp;
    this.pipeline = pipeline;
    this.wqes = new ActiveWqes(qp, parts.wqeCache(), completions);
    this.fetcher = new WqeFetcher(parts, qp, wqes, this);
    this.packetizer = new Packetizer(parts, qp, pipeline, port, wqes);
    this.errors = errors;
    useTransport(newTransport);
  }

  /** Only for a QP that has not sent since it was created or reset. */
  public void useTransport(Function<SendTransport.Parts, SendTransport> newTransport) {
    transport =
        newTransport.apply(
            new SendTransport.Parts(parts, qp, pipeline, port, wqes, fetcher, this, errors));
  }

  public void doorbellRung() {
    fetcher.takePushedWqe();
    advance();
  }

  void fetchReturned() {
    fetcher.decodeFetched();
    advance();
  }

  @Override
  protected void departing(OutgoingPacket request, long lastBitPs) {
    if (request.tripCount() > 0) {
      request.trip(0).transmittedPs = lastBitPs;
      qp.monitor().report(request.request, Milestone.TRANSMITTED, lastBitPs);
    }
    if (transport.departing(request, lastBitPs)) {
      advance();
    }
  }

  /** Takes an ACK, a NAK or a response with data, and returns when its buffer is free. */
  public long receiveResponse(RdmaPacket response) {
    if (!transport.awaits(response)) {
      return qp.nowPs();
    }
    qp.monitor().answered(response);
    long freePs = transport.receive(response);
    advance();
    return freePs;
  }

  /** The program, or an error outside the send side, has moved the QP from that state. */
  public void stateChanged(QpState previous) {
    wqes.stateChanged(previous);
    advance();
  }

  @Override
  public Timer newTimer(Runnable onExpiry) {
    return new Timer(
        parts.scheduler(),
        () -> {
          onExpiry.run();
          advance();
        });
  }

  @Override
  public LongConsumer newAction(LongPredicate action) {
    return argument -> {
      if (action.test(argument)) {
        advance();
      }
    };
  }

  public void setAttributes(QpMove move) {
    transport.setAttributes(move);
  }

  /** The QP has entered the error state. */
  public void flush() {
    wqes.stateChanged(QpState.ERR);
    transport.abandon();
    wqes.writeTerminalCqe();
    wqes.flush();
  }

  public void reset() {
    transport.abandon();
    wqes.discard();
    fetcher.reset();
  }

  @Override
  protected boolean prepare() {
    Wait wait = findWait();
    fetcher.fetchIfDue();
    if (wqes.cursor() == null
        && fetcher.isPending()
        && (wait == Wait.IDLE || wait == Wait.OUTSTANDING)) {
      wait = Wait.FETCH;
    }
    qp.monitor()
        .waitFor(wait == Wait.OUTSTANDING && transport.isRepairing() ? Wait.RETRANSMIT : wait);
    return wait == Wait.TRANSMIT || wait == Wait.RETRANSMIT;
  }

  @Override
  protected void sendNext() {
    if (transport.hasLostPacket()) {
      packetizer.sendAgain(this, transport.takeLostPacket());
      return;
    }
    ActiveWqe wqe = Objects.requireNonNull(wqes.cursor());
    packetizer.sendNext(this, transport, wqe, earliestStartPs(wqe));
  }

  @Override
  protected boolean isCancelled(OutgoingPacket request) {
    return request.epoch != wqes.epoch();
  }

  private Wait findWait() {
    if (qp.state() != QpState.RTS && qp.state() != QpState.SQD) {
      wqes.flush();
      return Wait.NOT_READY;
    }
    if (transport.isWaitingAfterRnr()) {
      return Wait.RNR;
    }
    if (transport.hasLostPacket()) {
      return isPaced() ? Wait.PACING : Wait.RETRANSMIT;
    }
    for (ActiveWqe wqe = wqes.cursor(); wqe != null; wqe = wqes.cursor()) {
      Wait wait = wqe.started ? Wait.TRANSMIT : tryToStart(wqe);
      if (wait != Wait.TRANSMIT) {
        return wait;
      }
      if (!wqe.opcode.isLocal()) {
        return waitOfNextPacket(wqe);
      }
      wqes.movePast(wqe);
      wqes.completeLocalWork(qp.nowPs());
    }
    return wqes.oldest() == null ? Wait.IDLE : Wait.OUTSTANDING;
  }

  private Wait waitOfNextPacket(ActiveWqe wqe) {
    if (wqe.opcode.isReadOrAtomic() && transport.isAtReadLimit()) {
      return Wait.READ_LIMIT;
    }
    if (isPaced()) {
      return Wait.PACING;
    }
    if (mustWaitUntil(packetizer.slowStartEndPs(wqe))) {
      // More requests in flight would hide the slow start.
      return Wait.OUTSTANDING;
    }
    return transport.hasDeparted(wqe.firstPsn + wqes.cursorPacket())
        ? Wait.RETRANSMIT
        : Wait.TRANSMIT;
  }

  /** Returns TRANSMIT if the WQE has started, and otherwise what it waits for. */
  private Wait tryToStart(ActiveWqe wqe) {
    if (qp.state() == QpState.SQD) {
      return Wait.NOT_READY;
    }
    if ((wqe.fenced && isBehindReads()) || (wqe.stronglyOrdered && wqes.oldest() != wqe)) {
      return Wait.FENCE;
    }
    if (wqe.fault == Status.SUCCESS) {
      if (wqe.opcode.isLocal()) {
        updateKey(wqe);
      } else {
        WqeCheck.check(wqe, qp, transport, parts.keys());
      }
    }
    if (wqe.fault != Status.SUCCESS) {
      return failInOrder(wqe);
    }
    if (!transport.assignPsns(wqe)) {
      return Wait.OUTSTANDING;
    }
    wqes.markStarted(wqe);
    return Wait.TRANSMIT;
  }

  /** A fenced WQE may send what a read has brought, so that data must be in memory too. */
  private boolean isBehindReads() {
    long donePs = transport.readsDonePs();
    return donePs == Time.NEVER || mustWaitUntil(donePs);
  }

  /** Completions are in order, so a bad WQE fails only when all before it have completed. */
  private Wait failInOrder(ActiveWqe wqe) {
    if (wqes.oldest() != wqe) {
      return Wait.OUTSTANDING;
    }
    transport.fail(
        wqe,
        wqe.fault,
        Objects.requireNonNullElse(wqe.faultCause, "the adapter could not decode a send WQE"));
    return Wait.NOT_READY;
  }

  private void updateKey(ActiveWqe wqe) {
    KeyUpdate update = wqe.keyUpdate;
    wqe.lengthBytes = 0;
    wqe.psnCount = 0;
    qp.monitor().report(wqe.request, Milestone.STARTED, qp.nowPs());
    Pass pass =
        pipeline.begin(
            parts.timing().wqePs() + (update == null ? 0 : parts.timing().keyUpdatePs()));
    pass.waitUntil(earliestStartPs(wqe));
    wqe.readyPs = pass.finish();
    keyUpdatesDonePs = Math.max(keyUpdatesDonePs, wqe.readyPs);
    if (update != null) {
      parts.counters().keyUpdates++;
      Status status = update.applyTo(parts.keys(), qp.qpn());
      if (status != Status.SUCCESS) {
        wqe.setFault(
            status,
            "the adapter refused a "
                + wqe.opcode
                + ": its key, or the memory that it names, does not allow it");
      }
    }
  }

  private long earliestStartPs(ActiveWqe wqe) {
    return wqe.smallFenced ? Math.max(wqe.readyPs, keyUpdatesDonePs) : wqe.readyPs;
  }
}

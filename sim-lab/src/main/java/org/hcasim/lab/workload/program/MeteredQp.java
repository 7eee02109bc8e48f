package org.hcasim.lab.workload.program;

import org.hcasim.core.LongRing;
import org.hcasim.hca.host.cpu.Processor;
import org.hcasim.hca.verbs.DatEndpoint;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.QpAttributes;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.Status;
import org.hcasim.hca.verbs.WorkCompletion;
import org.hcasim.lab.workload.meter.FlowMeter;

/**
 * Reports each send request of a Java workload to the QP's {@link FlowMeter}, as a built-in
 * workload reports its messages. It changes nothing that is posted. The program chooses its own
 * {@code wr_id}s, so this class works out which request a completion belongs to.
 */
final class MeteredQp implements QueuePair {
  private final MeteredQueues program;
  private final QueuePair qp;
  private final MeteredCq sendCq;
  private final FlowMeter meter;
  private final Processor processor;
  private final boolean signalsAll;
  private final LongRing signalled = new LongRing();
  private final SendRequest[] lone = new SendRequest[1];

  MeteredQp(
      MeteredQueues program, QueuePair qp, MeteredCq sendCq, FlowMeter meter, boolean signalsAll) {
    this.sendCq = sendCq;
    this.program = program;
    this.qp = qp;
    this.meter = meter;
    this.processor = meter.source().site().host().processor();
    this.signalsAll = signalsAll;
    meter.source().view().observe(meter);
  }

  FlowMeter meter() {
    return meter;
  }

  boolean awaitsCompletion() {
    return !signalled.isEmpty();
  }

  /**
   * A successful completion belongs to the oldest signalled request. An error completion has no
   * valid opcode, so it is matched by {@code wr_id}, and taken for a receive's if no send has that
   * id.
   */
  void complete(WorkCompletion completion, boolean mayBeReceive) {
    long last = signalled.isEmpty() ? meter.opened() - 1 : signalled.first();
    if (completion.status != Status.SUCCESS) {
      long named = meter.closed();
      while (named <= last && !(meter.tag(named) == completion.wrId && meter.hasCqe(named))) {
        named++;
      }
      if (named > last && mayBeReceive) {
        return;
      }
      last = named > last ? meter.closed() : named;
    }
    if (last >= meter.closed() && last < meter.opened()) {
      meter.close(last, completion.status, processor.nowPs());
      program.judging().completed(meter, processor.nowPs());
      if (!signalled.isEmpty() && signalled.first() == last) {
        signalled.removeFirst();
      }
    }
  }

  @Override
  public int postSend(SendRequest[] requests, int count) {
    long startPs = processor.nowPs();
    program.judging().willPost(meter, startPs);
    long first = meter.opened();
    for (int i = 0; i < count; i++) {
      meter.open(startPs, startPs, requests[i].sges.totalBytes(), requests[i].wrId);
    }
    int accepted = qp.postSend(requests, count);
    meter.posted(first, accepted, processor.nowPs());
    for (int i = 0; i < accepted; i++) {
      if (signalsAll || requests[i].has(SendFlags.SIGNALED)) {
        signalled.add(first + i);
      }
    }
    if (first == 0 && accepted > 0 && qp.type().isDatagram() && requests[0].addressHandle != null) {
      var address = requests[0].addressHandle.attributes();
      program.connect(meter, address.dlid(), requests[0].remoteQpn, address.serviceLevel());
    }
    return accepted;
  }

  @Override
  public boolean postSend(SendRequest request) {
    lone[0] = request;
    return postSend(lone, 1) == 1;
  }

  @Override
  public DatEndpoint dat() {
    return new MeteredEndpoint(this, qp.dat());
  }

  /** Reports one request that is about to be posted by another call, and returns its number. */
  long opening(long bytes, long wrId) {
    long startPs = processor.nowPs();
    program.judging().willPost(meter, startPs);
    long number = meter.opened();
    meter.open(startPs, startPs, bytes, wrId);
    return number;
  }

  /** Reports how the call after {@link #opening} ended. */
  void posted(long number, boolean accepted, boolean isSignalled) {
    meter.posted(number, accepted ? 1 : 0, processor.nowPs());
    if (accepted && (signalsAll || isSignalled)) {
      signalled.add(number);
    }
  }

  @Override
  public void modify(QpState next, QpAttributes attributes) {
    qp.modify(next, program.imposedOn(attributes));
    moved();
  }

  @Override
  public void modify(QpState next, QpAttributes attributes, int mask) {
    qp.modify(next, program.imposedOn(attributes), mask);
    moved();
  }

  @Override
  public QpAttributes query() {
    return qp.query();
  }

  private void moved() {
    QpState next = qp.state();
    QpAttributes attributes = qp.query();
    if (next == QpState.RESET) {
      discard();
    }
    if (next == QpState.RTR && !qp.type().isDatagram()) {
      program.connect(
          meter, attributes.destinationLid, attributes.destinationQpn, attributes.serviceLevel);
      if (qp.type().isReliable()) {
        program.compareRetransmission(
            attributes.destinationLid, attributes.destinationQpn, processor.nowPs());
      }
    }
  }

  @Override
  public int number() {
    return qp.number();
  }

  @Override
  public QpType type() {
    return qp.type();
  }

  @Override
  public QpCaps granted() {
    return qp.granted();
  }

  @Override
  public long ringBytes() {
    return qp.ringBytes();
  }

  @Override
  public QpState state() {
    return qp.state();
  }

  @Override
  public int postReceive(ReceiveRequest[] requests, int count) {
    return qp.postReceive(requests, count);
  }

  @Override
  public boolean postReceive(ReceiveRequest request) {
    return qp.postReceive(request);
  }

  @Override
  public int sendRoom() {
    return qp.sendRoom();
  }

  @Override
  public Errno refusal() {
    return qp.refusal();
  }

  @Override
  public void destroy() {
    qp.destroy();
    discard();
    sendCq.remove(this);
    program.destroyed(this);
  }

  private void discard() {
    meter.discardInFlight();
    signalled.clear();
  }
}

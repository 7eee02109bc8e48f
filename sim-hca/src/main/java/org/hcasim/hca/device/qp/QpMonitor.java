package org.hcasim.hca.device.qp;

import org.hcasim.core.LongRing;
import org.hcasim.hca.device.observe.AdapterCounters;
import org.hcasim.hca.device.observe.Milestone;
import org.hcasim.hca.device.observe.QpView;
import org.hcasim.hca.device.observe.RequestObserver;
import org.hcasim.hca.device.observe.Wait;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.device.wire.Trip;
import org.hcasim.hca.verbs.QpState;
import org.jspecify.annotations.Nullable;

/** Keeps one QP's waits and counts, and passes its milestones on. The model never reads it. */
@SuppressWarnings("EnumOrdinal") // Totals are indexed by wait.
public final class QpMonitor implements QpView {
  private static final int WAITS = Wait.values().length;

  private final QpCore qp;
  private final int processingUnit;
  private final AdapterCounters counters;
  private final FailureLog failures;
  private final long[] waitedPs = new long[WAITS];
  private @Nullable RequestObserver observer;
  private Wait wait = Wait.NOT_READY;
  private long waitingSincePs;
  private long lastProgressPs;
  private long rnrNaksSinceProgress;
  private long rnrNaks;
  private long ackTimeouts;
  private long retransmittedPackets;
  private long droppedMessages;

  /** By request number: when the doorbell of each request that is not decoded yet arrives. */
  private final LongRing doorbellsPs = new LongRing(4);

  public QpMonitor(QpCore qp, int processingUnit, AdapterCounters counters, FailureLog failures) {
    this.qp = qp;
    this.processingUnit = processingUnit;
    this.counters = counters;
    this.failures = failures;
  }

  public void posted(int requests, long doorbellArrivalPs) {
    for (int i = 0; i < requests; i++) {
      doorbellsPs.add(doorbellArrivalPs);
    }
  }

  /** A send WQE has just been decoded. Returns the number of its work request. */
  public long decoded(boolean continuesRequest, long fetchIssuedPs) {
    if (continuesRequest) {
      return doorbellsPs.head() - 1;
    }
    long request = doorbellsPs.head();
    long doorbellPs = doorbellsPs.removeFirst();
    if (observer != null) {
      observer.decoded(request, Math.min(doorbellPs, fetchIssuedPs), fetchIssuedPs, qp.nowPs());
    }
    return request;
  }

  public boolean isObserved() {
    return observer != null;
  }

  public void report(long request, Milestone milestone, long timePs) {
    if (observer != null) {
      observer.reached(request, milestone, timePs);
    }
  }

  /** Tells the times that an ACK or a response has brought back. */
  public void answered(RdmaPacket answer) {
    for (int i = 0; observer != null && i < answer.tripCount(); i++) {
      Trip trip = answer.trip(i);
      // A retry may have left since, so the departure of the accepted try is told again.
      observer.answered(trip.request, trip.transmittedPs, trip.deliveredPs, trip.respondedPs);
    }
  }

  public void payloadMoved(long request, int bytes, long fromPs, long toPs) {
    if (observer != null) {
      observer.payloadMoved(request, bytes, fromPs, toPs);
    }
  }

  public void payloadAccepted(int bytes, long fromPs, long toPs) {
    if (observer != null) {
      observer.payloadAccepted(bytes, fromPs, toPs);
    }
  }

  public void writeNote(Trip trip) {
    trip.note().clear();
    if (observer != null) {
      observer.writeNote(trip.request, trip.note());
    }
  }

  public void receiveCompleted(Trip trip, long placedPs, long cqeWrittenPs) {
    if (observer != null) {
      observer.receiveCompleted(
          trip.note(), trip.transmittedPs, trip.deliveredPs, placedPs, cqeWrittenPs);
    }
  }

  public void waitFor(Wait next) {
    if (next != wait) {
      closeWait(wait);
      wait = next;
    }
  }

  public void progressed() {
    lastProgressPs = qp.nowPs();
    rnrNaksSinceProgress = 0;
  }

  /** The ACK timeout has expired, so the time since the last progress counts as retransmission. */
  public void timedOut() {
    ackTimeouts++;
    counters.ackTimeouts++;
    long silentFromPs = Math.max(waitingSincePs, lastProgressPs);
    waitedPs[wait.ordinal()] += silentFromPs - waitingSincePs;
    waitingSincePs = silentFromPs;
    closeWait(Wait.RETRANSMIT);
  }

  public void rnrNakReceived() {
    rnrNaks++;
    rnrNaksSinceProgress++;
    counters.rnrNaks++;
  }

  public void retransmitted() {
    retransmittedPackets++;
    counters.retransmittedPackets++;
  }

  public void messageDropped() {
    droppedMessages++;
    counters.droppedMessages++;
  }

  public void failed(String cause) {
    failures.qpFailed(qp.qpn(), cause);
  }

  public void reset() {
    doorbellsPs.clear();
  }

  private void closeWait(Wait chargedTo) {
    waitedPs[chargedTo.ordinal()] += qp.nowPs() - waitingSincePs;
    waitingSincePs = qp.nowPs();
  }

  @Override
  public void observe(RequestObserver newObserver) {
    observer = newObserver;
  }

  @Override
  public QpState state() {
    return qp.state();
  }

  @Override
  public Wait waitingFor() {
    return wait;
  }

  @Override
  public long waitingSincePs() {
    return waitingSincePs;
  }

  @Override
  public long waitedPs(Wait which) {
    return waitedPs[which.ordinal()] + (which == wait ? qp.nowPs() - waitingSincePs : 0);
  }

  @Override
  public long lastProgressPs() {
    return lastProgressPs;
  }

  @Override
  public long rnrNaksSinceProgress() {
    return rnrNaksSinceProgress;
  }

  @Override
  public long rnrNaks() {
    return rnrNaks;
  }

  @Override
  public long ackTimeouts() {
    return ackTimeouts;
  }

  @Override
  public long retransmittedPackets() {
    return retransmittedPackets;
  }

  @Override
  public long droppedMessages() {
    return droppedMessages;
  }

  @Override
  public int flowLabel() {
    return qp.flowLabel();
  }

  @Override
  public int processingUnit() {
    return processingUnit;
  }
}

package org.hcasim.hca.device.send;

import org.hcasim.core.Event;
import org.hcasim.hca.device.format.SendQueueReader;
import org.hcasim.hca.device.format.SendWqe;
import org.hcasim.hca.device.pipeline.RingReads;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.wire.Psn;
import org.hcasim.hca.verbs.QpState;
import org.jspecify.annotations.Nullable;

/** Reads one QP's send WQEs from the ring, a batch at a time. It is the event of that read. */
public final class WqeFetcher extends Event implements SendQueueReader.Sink {
  private final SendParts parts;
  private final QpCore qp;
  private final ActiveWqes wqes;
  private final Requester requester;
  private final @Nullable SendQueueReader reader;
  private long issuedPs;
  private boolean abandoned;
  private @Nullable ActiveWqe firstDecoded;

  WqeFetcher(SendParts parts, QpCore qp, ActiveWqes wqes, Requester requester) {
    this.parts = parts;
    this.qp = qp;
    this.wqes = wqes;
    this.requester = requester;
    this.reader = qp.context().sendQueue();
  }

  /** Takes a WQE that came with its doorbell, unless others of this queue wait to start. */
  void takePushedWqe() {
    if (reader != null && !isPending() && wqes.unstarted() == 0 && qp.state() == QpState.RTS) {
      issuedPs = qp.nowPs();
      reader.decodePushed(this);
      if (firstDecoded != null) {
        parts.counters().pushedWqes++;
        finishDecoded();
      }
    }
  }

  /** Starts a read if a doorbell has announced work and there is room for it. */
  void fetchIfDue() {
    if (reader == null
        || isPending()
        || !reader.hasUnfetched()
        || wqes.unstarted() >= parts.spec().sendPrefetch()
        || !readsRing(qp.state())) {
      return;
    }
    parts.counters().wqeFetches++;
    issuedPs = qp.nowPs();
    RingReads reads = parts.ringReads().begin();
    reader.planFetch(parts.spec().fetchBatchBytes(), reads);
    parts.scheduler().schedule(this, reads.finish());
  }

  /** Finds and reads again the WQE that a retry starts from, which delays its next packet. */
  public void refetch(ActiveWqe wqe, long psn) {
    parts.counters().wqeFetches++;
    RingReads reads = parts.ringReads().begin();
    if (reader != null) {
      reader.planRetry((int) psn & Psn.MASK, reads);
    }
    reads.read(wqe.wqeBytes);
    wqe.readyPs = reads.finish();
  }

  void reset() {
    abandoned = isPending();
    if (reader != null) {
      reader.reset();
    }
  }

  @Override
  public SendWqe append() {
    ActiveWqe wqe = wqes.append();
    if (firstDecoded == null) {
      firstDecoded = wqe;
    }
    return wqe;
  }

  @Override
  protected void fire() {
    requester.fetchReturned();
  }

  void decodeFetched() {
    if (reader != null && !abandoned) {
      reader.decodeFetched(this);
      finishDecoded();
    }
    abandoned = false;
  }

  /** The ring is read in the error states too, since each WQE is flushed. */
  private static boolean readsRing(QpState state) {
    return state != QpState.RESET && state != QpState.INIT && state != QpState.RTR;
  }

  private void finishDecoded() {
    for (ActiveWqe wqe = firstDecoded; wqe != null; wqe = wqe.next) {
      wqe.readyPs =
          wqe.indirectBytes == 0 ? qp.nowPs() : parts.bus().readControl(wqe.indirectBytes);
      wqe.request = qp.monitor().decoded(wqe.continuesRequest, issuedPs);
    }
    firstDecoded = null;
  }
}

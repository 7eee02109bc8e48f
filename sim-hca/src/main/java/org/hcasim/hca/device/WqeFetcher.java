package org.hcasim.hca.device;

import org.hcasim.core.Event;
import org.hcasim.hca.device.format.SendQueueReader;
import org.hcasim.hca.device.format.SendWqe;
import org.hcasim.hca.verbs.QpState;
import org.jspecify.annotations.Nullable;

/** Brings one QP's send WQEs from the ring, a batch at a time. It is the event of that read. */
final class WqeFetcher extends Event implements SendQueueReader.Sink {
  private final Device device;
  private final Qp qp;
  private final @Nullable SendQueueReader reader;

  private long issuedPs;
  private boolean abandoned;
  private @Nullable Wqe firstDecoded;

  WqeFetcher(Qp qp) {
    this.device = qp.device;
    this.qp = qp;
    this.reader = qp.context.sendQueue();
  }

  /** A doorbell has named this queue. A WQE that came with it is used only if the queue is idle. */
  void rung() {
    if (reader != null
        && !isPending()
        && qp.sendQueue.unstarted() == 0
        && qp.state == QpState.RTS) {
      issuedPs = device.scheduler.nowPs();
      reader.decodePushed(this);
      if (firstDecoded != null) {
        device.counters.pushedWqes++;
        announceDecoded();
      }
    }
    qp.requester.advance();
  }

  /** Starts a read if there is announced work and room for it. */
  void fetchIfDue() {
    if (reader == null
        || isPending()
        || qp.sendQueue.unstarted() >= device.spec.sendPrefetch()
        || !reader.hasUnfetched()
        || !qp.readsSendQueue()) {
      return;
    }
    device.counters.wqeFetches++;
    issuedPs = device.scheduler.nowPs();
    reader.planFetch(device.spec.fetchBatchBytes(), device.ringReads.begin());
    device.scheduler.schedule(this, device.ringReads.finish());
  }

  /** Returns how long it takes to find and read again the WQE that a retry starts from. */
  long refetchPs(Wqe wqe, long psn) {
    device.counters.wqeFetches++;
    RingReads reads = device.ringReads.begin();
    if (reader != null) {
      reader.planRetry((int) psn & Transport.PSN_MASK, reads);
    }
    reads.read(wqe.wqeBytes);
    return reads.finish() - device.scheduler.nowPs();
  }

  void reset() {
    abandoned = isPending();
    if (reader != null) {
      reader.reset();
    }
  }

  @Override
  public SendWqe append() {
    Wqe wqe = qp.sendQueue.append();
    if (firstDecoded == null) {
      firstDecoded = wqe;
    }
    return wqe;
  }

  @Override
  protected void fire() {
    if (reader != null && !abandoned) {
      reader.decodeFetched(this);
      announceDecoded();
    }
    abandoned = false;
    qp.requester.advance();
  }

  private void announceDecoded() {
    long nowPs = device.scheduler.nowPs();
    for (Wqe wqe = firstDecoded; wqe != null; wqe = wqe.next) {
      wqe.readyPs = wqe.indirectBytes == 0 ? nowPs : device.bus.readControl(wqe.indirectBytes);
      qp.monitor.decoded(wqe, issuedPs, nowPs);
    }
    firstDecoded = null;
  }
}

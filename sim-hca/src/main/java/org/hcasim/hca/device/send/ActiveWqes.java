package org.hcasim.hca.device.send;

import org.hcasim.hca.device.completion.QpCompletions;
import org.hcasim.hca.device.format.Completion;
import org.hcasim.hca.device.format.SendQueueReader;
import org.hcasim.hca.device.observe.Milestone;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.wire.RdmaPacket;
import org.hcasim.hca.verbs.QpState;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/**
 * The send WQEs of one QP that the adapter has fetched and not completed, in order. A cursor marks
 * the packet to send next.
 */
public final class ActiveWqes {
  private final QpCore qp;
  private final WqeCache cache;
  private final QpCompletions completions;
  private @Nullable ActiveWqe oldest;
  private @Nullable ActiveWqe newest;
  private @Nullable ActiveWqe cursor;
  private int cursorPacket;
  private int unstarted;
  private int epoch;
  private long latestDonePs;
  private boolean draining;

  ActiveWqes(QpCore qp, WqeCache cache, QpCompletions completions) {
    this.qp = qp;
    this.cache = cache;
    this.completions = completions;
  }

  public @Nullable ActiveWqe oldest() {
    return oldest;
  }

  /** The started WQE that has taken this PSN, unless it has completed. */
  public @Nullable ActiveWqe holding(long psn) {
    ActiveWqe wqe = oldest;
    while (wqe != null && wqe.started && wqe.endPsn() <= psn) {
      wqe = wqe.next;
    }
    return wqe != null && wqe.started && wqe.firstPsn <= psn ? wqe : null;
  }

  /** The WQE to send from next, or null if all have been sent. */
  @Nullable ActiveWqe cursor() {
    return cursor;
  }

  /** The index of that WQE's next packet. */
  int cursorPacket() {
    return cursorPacket;
  }

  int unstarted() {
    return unstarted;
  }

  /** Rises with each retry or error, so that packets started before it can be told apart. */
  public int epoch() {
    return epoch;
  }

  /** The packets that are still in the transmit pipeline are not to be sent. */
  public void cancelStartedPackets() {
    epoch++;
  }

  ActiveWqe append() {
    ActiveWqe wqe = cache.take();
    wqe.clear();
    wqe.next = null;
    wqe.started = false;
    wqe.sentEpoch = -1;
    wqe.faultCause = null;
    if (newest == null) {
      oldest = wqe;
    } else {
      newest.next = wqe;
    }
    newest = wqe;
    if (cursor == null) {
      cursor = wqe;
    }
    unstarted++;
    return wqe;
  }

  void markStarted(ActiveWqe wqe) {
    wqe.started = true;
    unstarted--;
  }

  void moveToNextPacket() {
    cursorPacket++;
  }

  void movePast(ActiveWqe wqe) {
    cursor = wqe.next;
    cursorPacket = 0;
  }

  /** Sending goes on from this PSN of this WQE. */
  public void goBackTo(ActiveWqe wqe, long psn) {
    cursor = wqe;
    cursorPacket = (int) (psn - wqe.firstPsn);
  }

  /** A late ACK can overtake a retry. The packets that it covers need not be sent again. */
  public void skipAcknowledged(long endPsn) {
    if (oldest != null && oldest == cursor && oldest.started) {
      cursorPacket = Math.max(cursorPacket, (int) (endPsn - oldest.firstPsn));
    }
  }

  /**
   * Retires the oldest WQE, with a CQE if it is signalled or has failed.
   *
   * @param result a response whose payload goes in the CQE, or null
   */
  public void complete(ActiveWqe wqe, Status status, long donePs, @Nullable RdmaPacket result) {
    qp.monitor().report(wqe.request, Milestone.ACKNOWLEDGED, donePs);
    latestDonePs = Math.max(latestDonePs, donePs);
    if (status != Status.SUCCESS || isSignaled(wqe)) {
      // An error's CQE also retires the unsignalled WQEs before it, so it waits for their data.
      writeCqe(wqe, status, status == Status.SUCCESS ? donePs : latestDonePs, result);
    }
    remove(wqe);
  }

  /** Completes the WQEs that send no packet and have no other before them any more. */
  public void completeLocalWork(long donePs) {
    for (ActiveWqe wqe = oldest; wqe != null && wqe.started && wqe.opcode.isLocal(); wqe = oldest) {
      complete(wqe, Status.SUCCESS, Math.max(donePs, wqe.readyPs), null);
      qp.monitor().progressed();
    }
  }

  public boolean isSignaled(ActiveWqe wqe) {
    return wqe.signaled || qp.context().signalAll();
  }

  public void flush() {
    for (ActiveWqe wqe = oldest; wqe != null; wqe = oldest) {
      complete(wqe, Status.WR_FLUSH_ERR, qp.nowPs(), null);
    }
  }

  void discard() {
    for (ActiveWqe wqe = oldest; wqe != null; wqe = oldest) {
      remove(wqe);
    }
  }

  /** Some families write a CQE of their own when the QP enters the error state. */
  void writeTerminalCqe() {
    SendQueueReader reader = qp.context().sendQueue();
    Completion terminal = completions.begin(Completion.Kind.TERMINAL, Status.SUCCESS);
    if (reader != null && reader.reportTerminal(terminal)) {
      completions.addToBothCqs(terminal, qp.nowPs());
    }
  }

  void stateChanged(QpState previous) {
    draining = qp.state() == QpState.SQD && (draining || previous == QpState.RTS);
    reportIfDrained();
  }

  /** In SQD, raises SQ_DRAINED once every started WQE has completed. */
  public void reportIfDrained() {
    if (draining && (oldest == null || !oldest.started)) {
      draining = false;
      qp.drained();
    }
  }

  private void writeCqe(ActiveWqe wqe, Status status, long donePs, @Nullable RdmaPacket result) {
    Completion cqe = completions.begin(Completion.Kind.SEND, status);
    cqe.position = wqe.position;
    cqe.opcode = wqe.opcode;
    cqe.byteCount = wqe.started ? wqe.lengthBytes : 0;
    if (result != null) {
      result.scatterTo(cqe);
    }
    SendQueueReader reader = qp.context().sendQueue();
    if (reader != null && reader.report(cqe)) {
      long writtenPs = completions.addToSendCq(cqe, donePs, wqe.forcesEvent);
      qp.monitor().report(wqe.request, Milestone.CQE_WRITTEN, writtenPs);
    }
  }

  private void remove(ActiveWqe wqe) {
    if (cursor == wqe) {
      movePast(wqe);
    }
    if (!wqe.started) {
      unstarted--;
    }
    oldest = wqe.next;
    if (oldest == null) {
      newest = null;
    }
    cache.give(wqe);
  }
}

package org.hcasim.hca.device.send;

import org.hcasim.core.Time;
import org.hcasim.fabric.node.Port;
import org.hcasim.hca.device.observe.AdapterWork;
import org.hcasim.hca.device.qp.QpCore;
import org.hcasim.hca.device.spec.AdapterTiming;

/**
 * The gaps between the first packets of a QP that had nothing outstanding, fitted to measurements.
 * A packet waits out its gap before it takes transmit buffer, so other QPs can use the port. A read
 * loses the same time, but its request waits all of it out, since only the requester knows that the
 * QP was idle.
 */
final class SlowStart {
  private final QpCore qp;
  private final ActiveWqes wqes;
  private final AdapterWork work;
  private final int startupBytes;
  private final double wirePsPerByte;
  private final double lostPsPerByte;

  /** Payload started since the QP last had nothing outstanding, up to {@code startup_bytes}. */
  private int startedBytes;

  private long longestTripPs;
  private long lossPs;

  SlowStart(SendParts parts, QpCore qp, ActiveWqes wqes, Port port) {
    this.qp = qp;
    this.wqes = wqes;
    this.work = parts.work();
    this.startupBytes = parts.spec().startupBytes();
    this.wirePsPerByte = Time.psPerByte(port.bitsPerSecond());
    this.lostPsPerByte = AdapterTiming.startupPsPerByte(parts.spec(), 2 * parts.bus().oneWayPs());
  }

  /** Begins again if this WQE finds its QP idle. Returns how long it was held back, as a read. */
  long restartIfIdle(ActiveWqe wqe) {
    if (!findsQpIdle(wqe)) {
      return 0;
    }
    startedBytes = 0;
    longestTripPs = 0;
    if (!wqe.opcode.isReadOrAtomic()) {
      return 0;
    }
    long readLossPs = readLossPs(wqe);
    // A read that had to wait longer for something else has lost nothing.
    long heldPs = qp.nowPs() == wqe.readyPs + readLossPs ? readLossPs : 0;
    lose(heldPs);
    return heldPs;
  }

  /** The least gap before the next packet. The first packet has none. */
  private long gapPs(int payloadBytes) {
    if (startedBytes == 0) {
      return 0;
    }
    double shareLeft = 1 - (double) startedBytes / startupBytes;
    return Time.round(payloadBytes * (wirePsPerByte + shareLeft * lostPsPerByte));
  }

  /** When the packet at the cursor must start, to be ready one gap after the previous one; or 0. */
  long nextStartPs(ActiveWqe wqe, long previousReadyPs) {
    if (wqe.opcode.isReadOrAtomic()) {
      long readLossPs = findsQpIdle(wqe) ? readLossPs(wqe) : 0;
      return readLossPs == 0 ? 0 : wqe.readyPs + readLossPs;
    }
    if (isOver() || findsQpIdle(wqe)) {
      return 0;
    }
    long gapPs = gapPs(Math.max(0, qp.payloadBytes(wqe.lengthBytes, wqes.cursorPacket())));
    return gapPs == 0 ? 0 : previousReadyPs + gapPs - longestTripPs;
  }

  /**
   * A packet has started, and needs {@code tripPs} to get its payload and reach the port. Returns
   * the least gap between it and the previous one.
   */
  long started(int payloadBytes, long tripPs) {
    if (isOver()) {
      return 0;
    }
    long gapPs = gapPs(payloadBytes);
    lose(Math.max(0, gapPs - Time.round(payloadBytes * wirePsPerByte)));
    startedBytes += payloadBytes;
    longestTripPs = Math.max(longestTripPs, tripPs);
    return gapPs;
  }

  private boolean isOver() {
    return startedBytes >= startupBytes;
  }

  private boolean findsQpIdle(ActiveWqe wqe) {
    return wqe.sentEpoch < 0 && wqes.oldest() == wqe;
  }

  /** What the gaps between a read's responses would add up to, beyond their time on the wire. */
  private long readLossPs(ActiveWqe wqe) {
    int mtuBytes = qp.mtuBytes();
    long slowBytes = Math.min(wqe.lengthBytes, startupBytes);
    if (slowBytes <= mtuBytes) {
      return 0;
    }
    double meanShareLeft = 1 - slowBytes / (2.0 * startupBytes);
    return Time.round((slowBytes - mtuBytes) * meanShareLeft * lostPsPerByte);
  }

  private void lose(long lostPs) {
    lossPs += lostPs;
    work.startupLossPs += lostPs;
    work.mostStartupLossOfQpPs = Math.max(work.mostStartupLossOfQpPs, lossPs);
  }
}

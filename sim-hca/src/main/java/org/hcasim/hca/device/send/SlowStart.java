package org.hcasim.hca.device.send;

import org.hcasim.core.Time;
import org.hcasim.fabric.node.Port;
import org.hcasim.hca.device.observe.AdapterWork;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.device.spec.AdapterTiming;
import org.hcasim.hca.host.bus.Bus;

/**
 * The gaps between the first packets of a QP that had nothing outstanding, fitted to measurements.
 * A packet waits out its gap before it takes transmit buffer, so other QPs can use the port. A read
 * loses the same time, but its request waits all of it out, since only the requester knows that the
 * QP was idle.
 */
final class SlowStart {
  private final AdapterWork work;
  private final int startupBytes;
  private final double wirePsPerByte;
  private final double lostPsPerByte;

  /** Payload started since the QP last had nothing outstanding, up to {@code startup_bytes}. */
  private int startedBytes;

  private long longestTripPs;
  private long lossPs;

  SlowStart(AdapterSpec spec, Bus bus, Port port, AdapterWork work) {
    this.work = work;
    this.startupBytes = spec.startupBytes();
    this.wirePsPerByte = Time.psPerByte(port.bitsPerSecond());
    this.lostPsPerByte = AdapterTiming.startupPsPerByte(spec, 2 * bus.oneWayPs());
  }

  void restart() {
    startedBytes = 0;
    longestTripPs = 0;
  }

  boolean isOver() {
    return startedBytes >= startupBytes;
  }

  /** The least gap before the next packet. The first packet has none. */
  long gapPs(int payloadBytes) {
    if (startedBytes == 0 || isOver()) {
      return 0;
    }
    double shareLeft = 1 - (double) startedBytes / startupBytes;
    return Time.round(payloadBytes * (wirePsPerByte + shareLeft * lostPsPerByte));
  }

  /** When the next packet must start, to be ready one gap after the previous one. */
  long nextStartPs(int payloadBytes, long previousReadyPs) {
    long gapPs = gapPs(payloadBytes);
    return gapPs == 0 ? 0 : previousReadyPs + gapPs - longestTripPs;
  }

  /** A packet has started, and needs {@code tripPs} to get its payload and reach the port. */
  void started(int payloadBytes, long tripPs) {
    if (!isOver()) {
      lose(Math.max(0, gapPs(payloadBytes) - Time.round(payloadBytes * wirePsPerByte)));
      startedBytes += payloadBytes;
      longestTripPs = Math.max(longestTripPs, tripPs);
    }
  }

  /** What the gaps between a read's responses would add up to, beyond their time on the wire. */
  long readLossPs(long lengthBytes, int mtuBytes) {
    long slowBytes = Math.min(lengthBytes, startupBytes);
    if (slowBytes <= mtuBytes) {
      return 0;
    }
    double meanShareLeft = 1 - slowBytes / (2.0 * startupBytes);
    return Time.round((slowBytes - mtuBytes) * meanShareLeft * lostPsPerByte);
  }

  void lose(long lostPs) {
    lossPs += lostPs;
    work.startupLossPs += lostPs;
    work.mostStartupLossOfQpPs = Math.max(work.mostStartupLossOfQpPs, lossPs);
  }
}

package org.hcasim.lab.perftest;

import java.util.List;

/**
 * A row of a bandwidth test.
 *
 * @param flows the client's and, with {@code -b}, the server's
 * @param lostMessages what an unreliable transport did not deliver, of those simulated
 */
public record BandwidthRow(
    int sizeBytes, long iterations, List<Flow> flows, long lostMessages, boolean endedEarly)
    implements Row {
  double messagesPerSecond() {
    return flows.stream().mapToDouble(Flow::perSecond).sum();
  }

  public double gbps() {
    return messagesPerSecond() * sizeBytes * Byte.SIZE / 1e9;
  }

  double peakPerSecond() {
    return flows.stream().mapToDouble(Flow::peakPerSecond).sum();
  }
}

package org.hcasim.fabric;

import java.util.ArrayList;
import java.util.List;
import org.hcasim.core.Time;
import org.hcasim.fabric.report.Sample;

/**
 * Throughput and queue depth over time, in a fixed number of intervals that double in length as the
 * run outgrows them. It costs no events.
 */
final class Timeline {
  private static final int INTERVALS = 128;

  private final long[] deliveredBytes = new long[INTERVALS];
  private final long[] peakTotalBytes = new long[INTERVALS];
  private final long[] peakQueueBytes = new long[INTERVALS];
  private long intervalPs = 125 * Time.NS;
  private long intervalEndPs = intervalPs;
  private int current;
  private long totalQueuedBytes;

  void delivered(long nowPs, int payloadBytes) {
    advance(nowPs);
    deliveredBytes[current] += payloadBytes;
  }

  /** A switch's queue has changed by {@code changeBytes} and now holds {@code queueBytes}. */
  void queueChanged(long nowPs, int changeBytes, long queueBytes) {
    advance(nowPs);
    totalQueuedBytes += changeBytes;
    peakTotalBytes[current] = Math.max(peakTotalBytes[current], totalQueuedBytes);
    peakQueueBytes[current] = Math.max(peakQueueBytes[current], queueBytes);
  }

  /** The last interval ends now, so a very short one is merged with the one before it. */
  List<Sample> samples(long nowPs) {
    advance(nowPs);
    List<Sample> samples = new ArrayList<>();
    boolean mergeLast = current > 0 && nowPs - current * intervalPs < intervalPs / 2;
    int count = nowPs == 0 ? 0 : mergeLast ? current : current + 1;
    for (int i = 0; i < count; i++) {
      boolean isLast = i == count - 1;
      int other = isLast ? current : i;
      long endPs = isLast ? nowPs : (i + 1) * intervalPs;
      long bytes = deliveredBytes[i] + (other == i ? 0 : deliveredBytes[other]);
      samples.add(
          new Sample(
              Time.toNs(endPs),
              8.0 * bytes / Time.toNs(endPs - i * intervalPs),
              Math.max(peakTotalBytes[i], peakTotalBytes[other]),
              Math.max(peakQueueBytes[i], peakQueueBytes[other])));
    }
    return samples;
  }

  private void advance(long nowPs) {
    while (nowPs >= intervalEndPs) {
      startNextInterval();
    }
  }

  private void startNextInterval() {
    if (++current == INTERVALS) {
      for (int i = 0; i < INTERVALS / 2; i++) {
        deliveredBytes[i] = deliveredBytes[2 * i] + deliveredBytes[2 * i + 1];
        peakTotalBytes[i] = Math.max(peakTotalBytes[2 * i], peakTotalBytes[2 * i + 1]);
        peakQueueBytes[i] = Math.max(peakQueueBytes[2 * i], peakQueueBytes[2 * i + 1]);
      }
      current = INTERVALS / 2;
      intervalPs *= 2;
    }
    intervalEndPs += intervalPs;
    deliveredBytes[current] = 0;
    peakTotalBytes[current] = totalQueuedBytes;
    peakQueueBytes[current] = 0;
  }
}

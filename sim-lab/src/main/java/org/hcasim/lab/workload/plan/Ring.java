package org.hcasim.lab.workload.plan;

import com.google.common.math.LongMath;
import java.math.RoundingMode;

/**
 * A ring all-reduce: each rank sends its neighbour one chunk a step, for 2(ranks - 1) steps, and
 * each QP carries an equal part of the chunk in equal slices.
 */
public record Ring(int ranks, long bufferBytes, long slicesPerStep, long sliceBytes) {
  static Ring of(int ranks, int qps, long bufferBytes, long maxSliceBytes) {
    long partBytes = Math.max(1, divideUp(bufferBytes, (long) ranks * qps));
    long slices = divideUp(partBytes, maxSliceBytes);
    return new Ring(ranks, bufferBytes, slices, divideUp(partBytes, slices));
  }

  public long messagesPerRound() {
    return 2L * (ranks - 1) * slicesPerStep;
  }

  /**
   * How many messages a QP may have sent once it has received this many: a slice goes on when the
   * same slice of the step before has come, and an all-reduce begins when the last one has ended.
   */
  public long allowedAfter(long received) {
    long endOfRound = (received / messagesPerRound() + 1) * messagesPerRound();
    return Math.min(received + slicesPerStep, endOfRound);
  }

  /** The bytes that each rank sends for each byte of the buffer. */
  public double busFactor() {
    return 2.0 * (ranks - 1) / ranks;
  }

  private static long divideUp(long dividend, long divisor) {
    return LongMath.divide(dividend, divisor, RoundingMode.CEILING);
  }
}

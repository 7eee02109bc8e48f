package org.hcasim.lab.perftest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.hcasim.core.Time;
import org.junit.jupiter.api.Test;

class ColumnsTest {
  @Test
  void latencyStatisticsLeaveOutTheTwoLargest() {
    // 1,000 iterations give 999 samples: here d[i] = i + 1.
    Samples samples = new Samples(IntStream.range(0, 999).mapToDouble(i -> 999 - i).toArray(), 999);
    assertThat(samples.min()).isEqualTo(1);
    assertThat(samples.max()).isEqualTo(998);
    assertThat(samples.median()).isEqualTo(499);
    assertThat(samples.mean()).isEqualTo(499);
    assertThat(samples.percentile(0.99)).isEqualTo(989);
    assertThat(samples.percentile(0.999)).isEqualTo(998);
    assertThat(samples.deviation(1)).isCloseTo(Math.sqrt((997.0 * 997 - 1) / 12), within(1e-9));
  }

  @Test
  void jitterUnderAMicrosecondHasNoDeviation() {
    assertThat(new Samples(new double[] {1, 1.9, 1, 1.9, 2, 2}, 6).deviation(1)).isZero();
  }

  @Test
  void aShortenedRunRepeatsItsSecondHalf() {
    Samples samples = new Samples(new double[] {9, 8, 1, 2}, 7);
    assertThat(samples.inOrder().toArray()).containsExactly(9, 8, 1, 2, 1, 2, 1);
    assertThat(samples.ascending().toArray()).containsExactly(1, 1, 1, 2, 2, 8, 9);
  }

  @Property(seed = "11", tries = 300)
  void thePeakIsTheBestOfEveryPostAndLaterCompletion(
      @ForAll @Size(min = 4, max = 40) List<@IntRange(min = 1, max = 1000) Integer> gaps,
      @ForAll @IntRange(min = 1, max = 4) int signalEvery) {
    int count = gaps.size();
    long[] postedPs = new long[count];
    Stopwatch stopwatch = Stopwatch.ofWholeRun(count);
    double leastPs = Double.MAX_VALUE;
    for (int j = 0; j < count; j++) {
      postedPs[j] = (j == 0 ? 0 : postedPs[j - 1]) + gaps.get(j);
      stopwatch.posted(postedPs[j], 1);
      if ((j + 1) % signalEvery == 0) {
        long completedPs = postedPs[j] + gaps.get(count - 1 - j);
        stopwatch.completed(completedPs, signalEvery, 0);
        for (int i = 0; i <= j; i++) {
          leastPs = Math.min(leastPs, (double) (completedPs - postedPs[i]) / (j - i + 1));
        }
      }
    }
    assertThat(stopwatch.flow().peakPerSecond())
        .isCloseTo(Time.S / leastPs, withinPercentage(1e-6));
  }
}

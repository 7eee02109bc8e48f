package org.hcasim.lab.perftest.measure;

import com.google.common.primitives.ImmutableLongArray;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.hcasim.core.Time;
import org.hcasim.hca.host.cpu.CpuThread;
import org.hcasim.lab.perftest.command.PerftestProgram.Verb;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.perftest.loop.LatencyLoop;
import org.hcasim.lab.perftest.loop.Testbed;
import org.hcasim.lab.scenario.Scenario;

/** Simulates a latency test at one size, in full or until the time per round is steady. */
public final class LatencyRun {
  private static final double STEADY_WITHIN = 0.001;
  private static final int FIRST_TRIAL_BYTES = 512 << 10;

  private final Scenario scenario;
  private final Settings settings;
  private final int sizeBytes;
  private final double psPerSampleUs;
  private long roundsInWindow;

  public LatencyRun(Scenario scenario, Settings settings, int sizeBytes) {
    this.scenario = scenario;
    this.settings = settings;
    this.sizeBytes = sizeBytes;
    psPerSampleUs = Time.US * (settings.verb().isReadOrAtomic() ? 1.0 : 2.0);
  }

  public LatencyRow whole() {
    if (!settings.isTimed()) {
      return row(gaps(settings.iterations - 1), false);
    }
    long untilPs = settings.durationPs - settings.marginPs;
    simulate(
        Long.MAX_VALUE,
        settings.durationPs,
        nowPs -> roundsInWindow += nowPs >= settings.marginPs && nowPs < untilPs ? 1 : 0);
    return timedRow(roundsInWindow, false);
  }

  /**
   * Doubles a short run until the mean of its second half is that of its second quarter, and its
   * first quarter outlasts {@code settlingPs}.
   */
  public LatencyRow shortened(long settlingPs) {
    int first =
        4 * settings.cqModeration * Math.max(1, Math.min(16, FIRST_TRIAL_BYTES / 4 / sizeBytes));
    for (int count = first; settings.isTimed() || count < settings.iterations / 2; count *= 2) {
      double[] gaps = gaps(count);
      double lateUs = mean(gaps, count / 2, count);
      boolean settled = count / 4.0 * lateUs * psPerSampleUs >= settlingPs;
      if (settled && Math.abs(mean(gaps, count / 4, count / 2) / lateUs - 1) <= STEADY_WITHIN) {
        return settings.isTimed()
            ? timedRow(Math.round(settings.windowPs() / (lateUs * psPerSampleUs)), true)
            : row(gaps, true);
      } else if (settings.isTimed() && 4.0 * count * lateUs * psPerSampleUs > settings.durationPs) {
        break;
      }
    }
    return whole();
  }

  private LatencyRow row(double[] gaps, boolean endedEarly) {
    LatencySamples samples = new LatencySamples(gaps, settings.iterations - 1);
    return new LatencyRow(sizeBytes, settings.iterations, samples.mean(), samples, endedEarly);
  }

  private LatencyRow timedRow(long rounds, boolean endedEarly) {
    double averageUs = rounds == 0 ? 0 : settings.windowPs() / psPerSampleUs / rounds;
    return new LatencyRow(sizeBytes, rounds, averageUs, null, endedEarly);
  }

  private double[] gaps(int count) {
    ImmutableLongArray.Builder stamps = ImmutableLongArray.builder();
    simulate(count + 1L, 0, stamps::add);
    ImmutableLongArray postsPs = stamps.build();
    double[] gaps = new double[count];
    Arrays.setAll(gaps, i -> (postsPs.get(i + 1) - postsPs.get(i)) / psPerSampleUs);
    return gaps;
  }

  private void simulate(long rounds, long durationPs, LongConsumer stamps) {
    Testbed bed = new Testbed(scenario, settings, sizeBytes);
    boolean serverStarts = settings.verb() == Verb.WRITE;
    if (!settings.verb().isReadOrAtomic()) {
      bed.start(
          bed.server, new LatencyLoop(bed.server, settings, rounds, serverStarts, nowPs -> {}));
    }
    CpuThread client =
        bed.start(bed.client, new LatencyLoop(bed.client, settings, rounds, !serverStarts, stamps));
    bed.run(durationPs, client);
  }

  private static double mean(double[] values, int from, int to) {
    return Arrays.stream(values, from, to).sum() / (to - from);
  }
}

package org.hcasim.lab.calibration.fit;

import static java.util.Objects.requireNonNull;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.hcasim.core.Time;
import org.hcasim.hca.host.JitterSpec;
import org.hcasim.lab.calibration.MeasuredPoint;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.command.Flag;
import org.hcasim.lab.perftest.measure.LatencyRow;
import org.hcasim.lab.perftest.measure.LatencySamples;
import org.hcasim.lab.scenario.Calibration;

/**
 * Fits the noise to how far the 99% column lies above the median, and the length of stalls to how
 * far the 99.9% column does. One run's tail is a few random samples, so both sides are medians: the
 * measured one over sizes, and the simulated one over seeds.
 */
final class JitterFit {
  private static final int MAX_BYTES = 4096;
  private static final int ROUNDS_TO_A_STALL = 160;
  private static final double MAX_INTERVAL_NS = 60e9;
  private static final int SEEDS = 5;
  private static final int STEPS = 5;
  private static final int MAX_ITERATIONS = 5000;
  private static final double MAX_NOISE_NS = 100_000;
  private static final double MAX_STALL_NS = 500_000;

  /** An excess below this is within what polling alone gives. */
  private static final double LEAST_EXCESS_US = 0.02;

  private record Excess(double medianUs, double p99Us, double p999Us) {}

  private JitterFit() {}

  /**
   * Returns the share by which the fitted jitter raises the median, or 0 if the runs have no tail.
   */
  static double fit(CalibrationDraft draft, List<MeasuredRun> runs) {
    List<MeasuredRun> tailed =
        runs.stream()
            .filter(
                run ->
                    run.isLatency()
                        && !run.command().has(Flag.DURATION)
                        && !excesses(run).isEmpty())
            .toList();
    if (tailed.isEmpty()) {
      return 0;
    }
    // A ping-pong shows a stall at half its length, so tests of different kinds are not pooled.
    MeasuredRun run = tailed.get(0);
    Excess measured =
        median(
            tailed.stream()
                .filter(each -> each.command().program().equals(run.command().program()))
                .flatMap(each -> excesses(each).stream())
                .toList());
    if (measured.p999Us < LEAST_EXCESS_US) {
      return 0;
    }
    double roundNs =
        measured.medianUs * (run.command().program().verb().isReadOrAtomic() ? 1000 : 2000);
    double noiseNs = Math.min(MAX_NOISE_NS, 250 * measured.p99Us);
    double stallNs = Math.min(MAX_STALL_NS, 2000 * measured.p999Us);
    for (int round = 0; round < STEPS; round++) {
      Excess simulated = simulate(run, draft.trying(jitter(noiseNs, stallNs, roundNs)));
      noiseNs = Math.min(MAX_NOISE_NS, noiseNs * step(measured.p99Us, simulated.p99Us));
      stallNs = Math.min(MAX_STALL_NS, stallNs * step(measured.p999Us, simulated.p999Us));
    }
    double quietUs = simulate(run, draft.trying(jitter(0, 0, roundNs))).medianUs;
    draft.keep(jitter(noiseNs, stallNs, roundNs));
    return simulate(run, draft.calibration()).medianUs / quietUs - 1;
  }

  private static double step(double measuredUs, double simulatedUs) {
    return Math.min(3, Math.max(1 / 3.0, measuredUs / Math.max(simulatedUs, 1e-3)));
  }

  /**
   * The two columns cannot tell how often stalls come, only that fewer than 1% and more than 0.1%
   * of rounds meet one.
   */
  private static JitterSpec jitter(double noiseNs, double stallNs, double roundNs) {
    // Both hosts stall, and a stall that is short beside a round often passes unnoticed.
    double noticed = Math.max(0.1, stallNs / (stallNs + roundNs / 2));
    double intervalNs =
        Math.min(MAX_INTERVAL_NS, Math.max(2 * stallNs, 2 * ROUNDS_TO_A_STALL * roundNs * noticed));
    return new JitterSpec(
        Math.round(noiseNs) * Time.NS,
        Math.round(stallNs) * Time.NS,
        Math.max(1, Math.round(intervalNs / 1000)) * Time.US);
  }

  private static Excess simulate(MeasuredRun run, Calibration calibration) {
    int sizeBytes = run.smallest().sizeBytes();
    Command command =
        run.command().with(Flag.ITERS, Math.min(MAX_ITERATIONS, run.test().settings.iterations));
    List<Excess> bySeed = new ArrayList<>();
    for (int seed = 1; seed <= SEEDS; seed++) {
      Setup seeded = run.setup().calibrated(calibration).setting("seed=" + seed);
      LatencyRow row =
          (LatencyRow) new Perftest(seeded, command, false).withSize(sizeBytes).run(sizeBytes);
      LatencySamples samples = requireNonNull(row.samples());
      bySeed.add(
          new Excess(
              samples.median(),
              samples.percentile(0.99) - samples.median(),
              samples.percentile(0.999) - samples.median()));
    }
    return median(bySeed);
  }

  private static List<Excess> excesses(MeasuredRun run) {
    List<Excess> excesses = new ArrayList<>();
    for (MeasuredPoint point : run.points()) {
      MeasuredPoint.Tail tail = point.tail();
      if (tail != null && point.sizeBytes() <= MAX_BYTES) {
        excesses.add(
            new Excess(
                point.value(),
                Math.max(0, tail.p99Us() - point.value()),
                Math.max(0, tail.p999Us() - point.value())));
      }
    }
    return excesses;
  }

  private static Excess median(List<Excess> all) {
    return new Excess(
        median(all, Excess::medianUs), median(all, Excess::p99Us), median(all, Excess::p999Us));
  }

  private static double median(List<Excess> all, ToDoubleFunction<Excess> figure) {
    return Quantiles.median().compute(all.stream().mapToDouble(figure).toArray());
  }
}

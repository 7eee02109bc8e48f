package org.hcasim.lab.perftest.measure;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.hcasim.core.Time;
import org.hcasim.lab.perftest.command.Settings;
import org.hcasim.lab.perftest.loop.Throughput;
import org.hcasim.lab.perftest.measure.BandwidthRun.Trial;
import org.jspecify.annotations.Nullable;

/**
 * Computes a bandwidth row from short simulations, called trials. At a steady rate, a run takes a
 * fixed time to start and finish plus a constant time per iteration. Trials of n, 2n and 4n
 * iterations give both times, and show whether the rate is steady.
 */
public final class SteadyRate {
  private static final double STEADY_WITHIN = 0.001;

  /** From this size a trial may be shorter than the send window. */
  private static final int LARGE_BYTES = 32 << 10;

  private static final int LEAST_TRIAL_BYTES = 1 << 20;

  private final BandwidthRun run;
  private final Settings settings;
  private final int sizeBytes;
  private final long settlingPs;

  /** A trial says nothing of a longer run unless it outlasts {@code settlingPs}. */
  public SteadyRate(BandwidthRun run, Settings settings, int sizeBytes, long settlingPs) {
    this.settlingPs = settlingPs;
    this.run = run;
    this.settings = settings;
    this.sizeBytes = sizeBytes;
  }

  public BandwidthRow row() {
    boolean limited = settings.rateLimit.inSoftware();
    long period =
        lcm(lcm(settings.cqModeration, settings.postList), limited ? settings.burstSize : 1);
    long window = Math.max(settings.txDepth, settings.isTwoWaySend() ? 2 * settings.rxDepth : 0);
    long wholeWindows = roundUp(Math.max(window / 2, 32), period);
    BandwidthRow row = null;
    if (sizeBytes >= LARGE_BYTES && !limited) {
      long few =
          LongMath.divide(LEAST_TRIAL_BYTES, (long) sizeBytes * settings.qps, RoundingMode.UP);
      row = doubleUntilSteady(roundUp(few, settings.postList), wholeWindows);
    }
    if (row == null) {
      row = doubleUntilSteady(wholeWindows, Long.MAX_VALUE);
    }
    return row == null ? run.whole() : row;
  }

  /**
   * Doubles n from {@code first} until the rate is steady. Returns null if n reaches {@code end}.
   */
  private @Nullable BandwidthRow doubleUntilSteady(long first, long end) {
    List<Trial> trials = new ArrayList<>();
    for (long least = settled(first); least < end && isWorthTrying(4 * least, trials); least *= 2) {
      while (trials.size() < 3) {
        trials.add(run.trial(least << trials.size()));
      }
      Trial shortest = trials.remove(0);
      if (elapsedPs(shortest) >= settlingPs
          && isSteady(shortest, trials.get(0), trials.get(1))
          && (end == Long.MAX_VALUE
              || (windowCannotMatter(trials.get(0), trials.get(1))
                  && orderCannotMatter(shortest, trials.get(0))))) {
        Trial base = end == Long.MAX_VALUE ? inPhase(trials.get(0), trials.get(1)) : trials.get(1);
        return extrapolate(trials.get(0), trials.get(1), base);
      }
    }
    return null;
  }

  /** A multiple of {@code iterations} that is expected to outlast the settling time. */
  private long settled(long iterations) {
    if (settlingPs == 0 || !isWorthTrying(4 * iterations, List.of())) {
      return iterations;
    }
    return iterations * (long) Math.ceil(1.25 * settlingPs / elapsedPs(run.trial(iterations)));
  }

  private boolean isWorthTrying(long iterations, List<Trial> trials) {
    if (settings.isTimed()) {
      return trials.isEmpty() || 8 * elapsedPs(trials.get(1)) < settings.durationPs;
    }
    return 2 * iterations <= settings.iterations;
  }

  private boolean isSteady(Trial shortest, Trial middle, Trial longest) {
    double slowestPs = 0;
    for (int i = 0; i < longest.directions().size(); i++) {
      double eachPs = eachPs(middle, longest, elapsedOf(i));
      if (!(Math.abs(eachPs(shortest, middle, elapsedOf(i)) / eachPs - 1) <= STEADY_WITHIN)) {
        return false;
      }
      slowestPs = Math.max(slowestPs, eachPs);
    }
    // A receiver that falls behind will slow the sender later, when its receives run out.
    boolean keepsUp = eachPs(middle, longest, Trial::quietPs) <= slowestPs * (1 + STEADY_WITHIN);
    return keepsUp && 4 * fixedPs(middle, longest) <= elapsedPs(longest);
  }

  /**
   * A trial that is shorter than the send window never waits for a completion before it posts. It
   * still predicts a longer run if the CPU is not the limit, and if the send queue of that run
   * would never empty, or would empty too seldom to change the rate.
   */
  private boolean windowCannotMatter(Trial middle, Trial longest) {
    if (middle.iterations() >= settings.txDepth && settings.cqModeration == 1) {
      return true;
    }
    double eachPs = eachPs(middle, longest, SteadyRate::elapsedPs);
    double fixedPs = fixedPs(middle, longest);
    int leastInFlight = settings.txDepth - Math.max(settings.cqModeration, settings.postList);
    return longest.postingPs() < 0.6 * elapsedPs(longest)
        && (2 * fixedPs <= leastInFlight * eachPs
            || fixedPs <= STEADY_WITHIN * settings.cqModeration * eachPs);
  }

  /**
   * perftest fills one QP's window before it posts to the next, so in a longer trial the last QP
   * starts later. That delay would be mistaken for a lower rate, unless the posts take negligible
   * time or posting to the QPs in turn gives the same rate.
   */
  private boolean orderCannotMatter(Trial shortest, Trial middle) {
    double eachPs = eachPs(shortest, middle, SteadyRate::elapsedPs);
    if (settings.qps == 1
        || eachPs(shortest, middle, Trial::postingPs) <= 2 * STEADY_WITHIN * eachPs) {
      return true;
    }
    BandwidthRun inTurns = run.takingTurns();
    double inTurnsPs =
        eachPs(
            inTurns.trial(shortest.iterations()),
            inTurns.trial(middle.iterations()),
            SteadyRate::elapsedPs);
    return Math.abs(inTurnsPs / eachPs - 1) <= 2 * STEADY_WITHIN;
  }

  /** The peak includes one fixed latency, whose share shrinks as the run has more messages. */
  private double peakPerSecond(Throughput longest, double eachPs, long messages) {
    double psPerMessage = eachPs / settings.qps;
    double excessPs = Time.S / longest.peakPerSecond() - psPerMessage;
    double spread = excessPs > 0 ? (double) longest.messages() / messages : 1;
    return Time.S / (psPerMessage + excessPs * spread);
  }

  /**
   * When the send window limits a run, its duration grows in steps of one round trip per window. If
   * one step is a noticeable share of the full run, this returns a trial whose last window is as
   * full as that of the full run.
   */
  private Trial inPhase(Trial middle, Trial longest) {
    long rest = settings.iterations % middle.iterations();
    double wholePs = settings.iterations * eachPs(middle, longest, SteadyRate::elapsedPs);
    boolean matters = elapsedPs(middle) > 2 * STEADY_WITHIN * wholePs;
    return settings.isTimed() || rest == 0 || !matters
        ? longest
        : run.trial(middle.iterations() + rest);
  }

  private BandwidthRow extrapolate(Trial middle, Trial longest, Trial base) {
    List<Throughput> directions = new ArrayList<>();
    for (Throughput direction : base.directions()) {
      double eachPs = eachPs(middle, longest, elapsedOf(directions.size()));
      if (settings.isTimed()) {
        long messages = Math.round(settings.windowPs() / eachPs * settings.qps);
        directions.add(
            new Throughput(messages, (double) settings.windowPs(), 0, direction.secondPortShare()));
      } else {
        long messages = (long) settings.iterations * settings.qps;
        double elapsedPs =
            direction.elapsedPs() + eachPs * (settings.iterations - base.iterations());
        double average = new Throughput(messages, elapsedPs, 0, 0).perSecond();
        double peak =
            settings.measuresPeak()
                ? Math.max(
                    peakPerSecond(longest.directions().get(directions.size()), eachPs, messages),
                    average)
                : 0;
        directions.add(new Throughput(messages, elapsedPs, peak, direction.secondPortShare()));
      }
    }
    return run.row(directions, longest.lost(), true);
  }

  private static double eachPs(Trial shorter, Trial longer, ToDoubleFunction<Trial> timePs) {
    return (timePs.applyAsDouble(longer) - timePs.applyAsDouble(shorter))
        / (longer.iterations() - shorter.iterations());
  }

  private static double fixedPs(Trial shorter, Trial longer) {
    return elapsedPs(longer) - longer.iterations() * eachPs(shorter, longer, SteadyRate::elapsedPs);
  }

  private static double elapsedPs(Trial trial) {
    return elapsedOf(0).applyAsDouble(trial);
  }

  private static ToDoubleFunction<Trial> elapsedOf(int direction) {
    return trial -> trial.directions().get(direction).elapsedPs();
  }

  private static long lcm(long a, long b) {
    return a / LongMath.gcd(a, b) * b;
  }

  private static long roundUp(long count, long multiple) {
    return LongMath.divide(count, multiple, RoundingMode.UP) * multiple;
  }
}

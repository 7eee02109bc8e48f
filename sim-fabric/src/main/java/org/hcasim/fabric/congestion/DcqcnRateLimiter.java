package org.hcasim.fabric.congestion;

import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.fabric.link.Framing;
import org.hcasim.fabric.link.Packet;
import org.hcasim.fabric.spec.DcqcnSpec;

/**
 * The sender's side of DCQCN for one flow, in the form that NVIDIA's adapters run. Its three timers
 * are not events: each call first applies the changes that were due. Rates are in bits a second.
 */
final class DcqcnRateLimiter implements RateLimiter {
  private static final double FIRST_ALPHA = 1023.0 / 1024;

  /** Halving the gap to line rate never closes it, so this share of it counts as recovered. */
  private static final double RECOVERED = 0.9999;

  private final DcqcnSpec spec;
  private final Framing framing;
  private final Scheduler scheduler;
  private final double lineRate;

  private double rate;
  private double targetRate;

  // Since the last cut.
  private int timerIncreases;
  private int byteIncreases;
  private long uncountedBytes;

  private long increasePs = Time.NEVER;
  private long cutPs = Time.NEVER;
  private long earliestCutPs;

  /** The periods of alpha count from the first CNP. */
  private long firstCnpPs = Time.NEVER;

  private double alpha = FIRST_ALPHA;
  private long alphaPeriods;
  private boolean cnpInAlphaPeriod;

  private long lastStartPs;
  private int lastWireBytes;

  DcqcnRateLimiter(DcqcnSpec spec, Framing framing, Scheduler scheduler, double lineRate) {
    this.spec = spec;
    this.framing = framing;
    this.scheduler = scheduler;
    this.lineRate = lineRate;
    rate = lineRate;
    targetRate = lineRate;
  }

  @Override
  public long nextSendPs() {
    catchUp();
    if (rate == lineRate) {
      return 0;
    }
    // The rate may rise during a slow flow's gap between packets, which shortens the gap.
    double laterRate = rate;
    double laterTarget = targetRate;
    long sendPs = endOfGapPs(rate);
    int increases = timerIncreases;
    for (long tickPs = increasePs; tickPs < sendPs; tickPs += spec.increasePeriodPs()) {
      laterTarget = raised(laterTarget, increases++);
      laterRate = (laterRate + laterTarget) / 2;
      sendPs = Math.max(tickPs, endOfGapPs(laterRate));
    }
    return sendPs;
  }

  @Override
  public void sent(Packet packet) {
    lastStartPs = scheduler.nowPs();
    lastWireBytes = framing.wireBytes(packet);
    if (spec.byteCounterBytes() > 0) {
      countBytes();
    }
  }

  @Override
  public void cnpReceived() {
    catchUp();
    long nowPs = scheduler.nowPs();
    if (firstCnpPs == Time.NEVER) {
      firstCnpPs = nowPs;
    } else {
      updateAlpha(nowPs);
      cnpInAlphaPeriod = true;
    }
    cutPs = Math.max(nowPs, earliestCutPs);
  }

  private long endOfGapPs(double bitsPerSecond) {
    return lastStartPs + Time.round(lastWireBytes * Time.psPerByte(bitsPerSecond));
  }

  private void catchUp() {
    long nowPs = scheduler.nowPs();
    while (Math.min(cutPs, increasePs) <= nowPs) {
      if (cutPs <= increasePs) {
        cut();
      } else {
        increasePs += spec.increasePeriodPs();
        increase();
        timerIncreases++;
      }
    }
  }

  /** A packet ends at most one count, however short the counter is. */
  private void countBytes() {
    catchUp();
    uncountedBytes += lastWireBytes;
    if (rate < lineRate && uncountedBytes >= spec.byteCounterBytes()) {
      uncountedBytes = 0;
      increase();
      byteIncreases++;
    }
  }

  private void updateAlpha(long timePs) {
    long periods = (timePs - firstCnpPs) / spec.alphaPeriodPs();
    if (periods > alphaPeriods) {
      double keep = 1 - spec.gain();
      alpha = keep * alpha + (cnpInAlphaPeriod ? spec.gain() : 0);
      alpha *= StrictMath.pow(keep, (double) (periods - alphaPeriods - 1));
      alphaPeriods = periods;
      cnpInAlphaPeriod = false;
    }
  }

  private void cut() {
    updateAlpha(cutPs);
    if (spec.clampTarget() || timerIncreases > 0 || byteIncreases > 0) {
      targetRate = rate;
    }
    rate = Math.min(lineRate, Math.max((double) spec.leastBitsPerSecond(), rate * (1 - alpha / 2)));
    timerIncreases = 0;
    byteIncreases = 0;
    uncountedBytes = 0;
    increasePs = cutPs + spec.increasePeriodPs();
    earliestCutPs = cutPs + spec.decreasePeriodPs();
    cutPs = Time.NEVER;
  }

  private void increase() {
    targetRate = raised(targetRate, timerIncreases);
    rate = (rate + targetRate) / 2;
    if (rate >= RECOVERED * lineRate) {
      rate = lineRate;
      increasePs = Time.NEVER;
    }
  }

  /** The target after the next increase: a fast recovery, an additive or a hyper increase. */
  private double raised(double target, int byTimer) {
    int byBytes = spec.byteCounterBytes() > 0 ? byteIncreases : byTimer;
    if (Math.max(byTimer, byBytes) < spec.fastRecoverySteps()) {
      return target;
    }
    boolean hyper = Math.min(byTimer, byBytes) > spec.fastRecoverySteps();
    return Math.min(
        lineRate, target + (hyper ? spec.hyperBitsPerSecond() : spec.additiveBitsPerSecond()));
  }
}

package org.hcasim.hca.device;

import java.util.function.LongConsumer;
import org.hcasim.core.Timer;

/** Decides when one CQ interrupts the host: arming, then moderation by count and period. */
final class CqEvents {
  /** An event queue entry, and the 4-byte write that is the interrupt. */
  private static final int EVENT_BYTES = 36;

  private final Device device;
  private final LongConsumer interrupt;
  private final Timer period;

  private int moderationCount;
  private long moderationPeriodPs;
  private boolean armed;
  private boolean solicitedOnly;
  private int wanted;
  private int counted;
  private long sinceSolicited = Integer.MAX_VALUE;
  private long lastWrittenPs;

  CqEvents(Device device, Runnable onInterrupt) {
    this.device = device;
    this.interrupt = unused -> onInterrupt.run();
    this.period = new Timer(device.scheduler, this::raise);
  }

  void moderate(int count, long periodPs) {
    moderationCount = count;
    moderationPeriodPs = periodPs;
  }

  void arm(boolean onlySolicited, int completions, int unseen) {
    // Arming for solicited completions does not narrow an arming for all.
    solicitedOnly = onlySolicited && (!armed || solicitedOnly);
    armed = true;
    wanted = completions;
    counted = solicitedOnly ? (unseen > sinceSolicited ? 1 : 0) : unseen;
    raiseIfDue();
  }

  void added(boolean solicited, boolean forcesEvent, long writtenPs) {
    lastWrittenPs = writtenPs;
    sinceSolicited = solicited ? 0 : sinceSolicited + 1;
    if (forcesEvent) {
      raise();
    } else if (armed && (solicited || !solicitedOnly)) {
      counted++;
      raiseIfDue();
    }
  }

  private void raiseIfDue() {
    if (counted < wanted) {
      return;
    }
    boolean unmoderated = moderationCount == 0 && moderationPeriodPs == 0;
    if (unmoderated || (moderationCount > 0 && counted >= moderationCount)) {
      raise();
    } else if (moderationPeriodPs > 0 && !period.isRunning()) {
      period.startAt(
          Math.max(lastWrittenPs - device.bus.oneWayPs(), device.scheduler.nowPs())
              + moderationPeriodPs);
    }
  }

  private void raise() {
    armed = false;
    period.stop();
    device.counters.interrupts++;
    // It follows the CQE across the bus, and cannot pass it.
    long readyPs = Math.max(device.scheduler.nowPs(), lastWrittenPs - device.bus.oneWayPs());
    device.scheduler.schedule(interrupt, 0, device.bus.writeControl(EVENT_BYTES, readyPs));
  }
}

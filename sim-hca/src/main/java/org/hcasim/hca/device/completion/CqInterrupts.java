package org.hcasim.hca.device.completion;

import java.util.function.LongConsumer;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Timer;
import org.hcasim.hca.device.observe.AdapterCounters;
import org.hcasim.hca.host.bus.Bus;

/** Decides when one CQ interrupts the host: arming, then moderation by count and period. */
public final class CqInterrupts {
  /** An event queue entry, and the 4-byte write that is the interrupt. */
  private static final int EVENT_BYTES = 36;

  private final Scheduler scheduler;
  private final Bus bus;
  private final AdapterCounters counters;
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

  /** CQEs since the last event. Mellanox's CQ contexts keep this as {@code last_notified_index}. */
  private long sinceEvent;

  CqInterrupts(Scheduler scheduler, Bus bus, AdapterCounters counters, Runnable onInterrupt) {
    this.scheduler = scheduler;
    this.bus = bus;
    this.counters = counters;
    this.interrupt = unused -> onInterrupt.run();
    this.period = new Timer(scheduler, this::raise);
  }

  public void moderate(int count, long periodPs) {
    moderationCount = count;
    moderationPeriodPs = periodPs;
  }

  /**
   * Of the {@code unpolled} CQEs, those that an earlier event has announced do not count. So a
   * program may take an event, arm, and only then poll, without getting a second event.
   */
  public void arm(boolean onlySolicited, int completions, int unpolled) {
    int unseen = (int) Math.min(unpolled, sinceEvent);
    // Arming for solicited completions does not narrow an arming for all.
    solicitedOnly = onlySolicited && (!armed || solicitedOnly);
    armed = true;
    wanted = completions;
    counted = solicitedOnly ? (unseen > sinceSolicited ? 1 : 0) : unseen;
    raiseIfDue();
  }

  void added(boolean solicited, boolean forcesEvent, long writtenPs) {
    lastWrittenPs = writtenPs;
    sinceEvent++;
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
          Math.max(lastWrittenPs - bus.oneWayPs(), scheduler.nowPs()) + moderationPeriodPs);
    }
  }

  private void raise() {
    armed = false;
    sinceEvent = 0;
    period.stop();
    counters.interrupts++;
    // It follows the CQE across the bus, and cannot pass it.
    long readyPs = Math.max(scheduler.nowPs(), lastWrittenPs - bus.oneWayPs());
    scheduler.schedule(interrupt, 0, bus.writeControl(EVENT_BYTES, readyPs));
  }
}

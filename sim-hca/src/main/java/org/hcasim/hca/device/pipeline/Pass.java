package org.hcasim.hca.device.pipeline;

import org.hcasim.core.Scheduler;
import org.hcasim.hca.host.bus.Bus;
import org.hcasim.hca.host.bus.DmaPath;

/**
 * Adds up the time of one trip of a packet or WQE through the pipeline. An adapter reuses one
 * object, so a pass must be finished before the next begins.
 *
 * <p>The processing unit and the bus are both booked at the start, so a trip needs no event between
 * them. Their service times add. Their queues overlap, as those of stages in a pipeline do: while
 * work waits for one, the other is clearing the same backlog. So only the longer wait counts.
 */
@SuppressWarnings("NullAway.Init") // begin sets the unit.
public final class Pass implements DmaPath.Timing {
  private final Scheduler scheduler;
  private final Bus bus;
  private final long missPs;
  private ProcessingUnit unit;
  private long nowPs;
  private long workPs;
  private long delayPs;
  private long notBeforePs;
  private long busQueuedPs;
  private long busDonePs;
  private long unitQueuedPs;

  public Pass(Scheduler scheduler, Bus bus, long missPs) {
    this.scheduler = scheduler;
    this.bus = bus;
    this.missPs = missPs;
  }

  void begin(ProcessingUnit servingUnit, long unitPs) {
    unit = servingUnit;
    nowPs = scheduler.nowPs();
    workPs = unitPs;
    delayPs = 0;
    notBeforePs = nowPs;
    busQueuedPs = 0;
    busDonePs = nowPs;
  }

  /** Time that holds the unit. */
  public void work(long unitPs) {
    workPs += unitPs;
  }

  /** Time that passes without holding the unit. */
  public void delay(long durationPs) {
    delayPs += durationPs;
  }

  /** The trip cannot begin before this time. */
  public void waitUntil(long timePs) {
    notBeforePs = Math.max(notBeforePs, timePs);
  }

  /** A cache miss, which holds the unit and waits for a read, unless the table is on the card. */
  public void miss(int bytes, boolean inHost) {
    workPs += missPs;
    unit.missPs += missPs;
    if (inHost) {
      delayPs += bus.readControl(bytes) - nowPs;
    }
  }

  /** Books the unit, and returns when the trip ends. */
  public long finish() {
    unitQueuedPs = unit.reserve(nowPs, workPs) - workPs - nowPs;
    long waitPs = Math.max(notBeforePs - nowPs, Math.max(unitQueuedPs, busQueuedPs));
    return busDonePs - busQueuedPs + waitPs + workPs + delayPs;
  }

  /** How long the finished trip waited for its unit. */
  public long unitQueuedPs() {
    return unitQueuedPs;
  }

  /**
   * What the first transfer takes beyond its time on an idle bus is the trip's wait for the bus.
   */
  @Override
  public void transfer(long donePs, long onIdleBusPs) {
    if (busDonePs == nowPs) {
      busQueuedPs = donePs - nowPs - onIdleBusPs;
    }
    busDonePs = donePs;
  }
}

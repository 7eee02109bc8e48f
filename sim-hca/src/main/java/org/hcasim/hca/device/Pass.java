package org.hcasim.hca.device;

/**
 * Adds up one trip of a packet or WQE through the pipeline. One object serves each trip in turn.
 *
 * <p>The processing unit and the bus are both booked at the start, so a trip needs no event between
 * them. Their own times add. Their queues overlap, as those of stages in a pipeline do: while work
 * waits for one, the other is clearing the same backlog. So only the longer wait counts.
 */
@SuppressWarnings("NullAway.Init") // begin sets the unit.
final class Pass {
  private final Device device;

  private ProcessingUnit unit;
  private long nowPs;
  private long workPs;
  private long delayPs;
  private long notBeforePs;
  private long busQueuedPs;
  private long busDonePs;
  private long unitQueuedPs;

  Pass(Device device) {
    this.device = device;
  }

  /** Starts a trip, which needs the QP's context. */
  Pass begin(Qp qp, long unitPs) {
    unit = qp.unit;
    nowPs = device.scheduler.nowPs();
    workPs = unitPs;
    delayPs = 0;
    notBeforePs = nowPs;
    busQueuedPs = 0;
    busDonePs = nowPs;
    device.caches.touchContext(qp);
    return this;
  }

  void work(long unitPs) {
    workPs += unitPs;
  }

  /** Time that passes without holding the unit. */
  void delay(long durationPs) {
    delayPs += durationPs;
  }

  /** The trip cannot begin before something else is done. */
  void waitUntil(long timePs) {
    notBeforePs = Math.max(notBeforePs, timePs);
  }

  /** A cache miss, which holds the unit and waits for a read, unless the table is on the card. */
  void miss(int bytes, boolean inHost) {
    workPs += device.timing.missPs();
    unit.missPs += device.timing.missPs();
    if (inHost) {
      delayPs += device.bus.readControl(bytes) - nowPs;
    }
  }

  /**
   * A payload transaction that ends at {@code donePs}, having waited {@code queuedPs} for others.
   */
  void transfer(long donePs, long queuedPs) {
    if (busDonePs == nowPs) {
      busQueuedPs = queuedPs;
    }
    busDonePs = donePs;
  }

  /** Books the unit, and returns when the trip ends. */
  long finish() {
    unitQueuedPs = unit.server.reserve(nowPs, workPs) - workPs - nowPs;
    long waitPs = Math.max(notBeforePs - nowPs, Math.max(unitQueuedPs, busQueuedPs));
    return busDonePs - busQueuedPs + waitPs + workPs + delayPs;
  }

  /** How long the finished trip waited for its unit. */
  long unitQueuedPs() {
    return unitQueuedPs;
  }
}

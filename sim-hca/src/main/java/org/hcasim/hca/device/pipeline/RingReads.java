package org.hcasim.hca.device.pipeline;

import org.hcasim.core.Scheduler;
import org.hcasim.hca.device.format.RingCost;
import org.hcasim.hca.device.observe.AdapterCounters;
import org.hcasim.hca.host.bus.Bus;

/** Times the bus reads that a family's reader or writer declares. An adapter reuses one object. */
public final class RingReads implements RingCost {
  private final Scheduler scheduler;
  private final Bus bus;
  private final AdapterCounters counters;
  private int ringBytes;
  private long dependentPs;

  public RingReads(Scheduler scheduler, Bus bus, AdapterCounters counters) {
    this.scheduler = scheduler;
    this.bus = bus;
    this.counters = counters;
  }

  public RingReads begin() {
    ringBytes = 0;
    dependentPs = 0;
    return this;
  }

  @Override
  public void read(int bytes) {
    ringBytes += bytes;
  }

  @Override
  public void dependentRead(int bytes) {
    dependentPs += bus.readControl(bytes) - scheduler.nowPs();
  }

  @Override
  public void pageWalk(int levels) {
    if (levels > 0) {
      counters.pageWalks++;
    }
    for (int level = 0; level < levels; level++) {
      dependentRead(Long.BYTES);
    }
  }

  /** The time of the dependent reads so far. */
  public long dependentPs() {
    return dependentPs;
  }

  /** Issues the read of the ring, and returns when everything declared has arrived. */
  public long finish() {
    return dependentPs + (ringBytes == 0 ? scheduler.nowPs() : bus.readControl(ringBytes));
  }
}

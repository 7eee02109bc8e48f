package org.hcasim.hca.device;

import org.hcasim.hca.device.format.RingCost;

/**
 * Times the bus reads that a family's reader or writer declares. One object serves each in turn.
 */
final class RingReads implements RingCost {
  private final Device device;
  private int ringBytes;
  private long dependentPs;

  RingReads(Device device) {
    this.device = device;
  }

  RingReads begin() {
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
    dependentPs += device.bus.readControl(bytes) - device.scheduler.nowPs();
  }

  @Override
  public void pageWalk(int levels) {
    if (levels > 0) {
      device.counters.pageWalks++;
    }
    for (int level = 0; level < levels; level++) {
      dependentRead(Long.BYTES);
    }
  }

  /** The time of the dependent reads so far. */
  long dependentPs() {
    return dependentPs;
  }

  /** Issues the read of the ring, and returns when everything declared has arrived. */
  long finish() {
    return dependentPs
        + (ringBytes == 0 ? device.scheduler.nowPs() : device.bus.readControl(ringBytes));
  }
}

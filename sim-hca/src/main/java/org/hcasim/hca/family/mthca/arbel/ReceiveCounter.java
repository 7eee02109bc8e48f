package org.hcasim.hca.family.mthca.arbel;

import org.hcasim.hca.family.mthca.driver.ReceiveAnnouncer;
import org.hcasim.hca.family.mthca.layout.RecordType;
import org.hcasim.hca.host.cpu.Processor;

/** Announces a list of receives by one store to the queue's doorbell record. */
record ReceiveCounter(Processor cpu, long recordAddress) implements ReceiveAnnouncer {
  @Override
  public void add(int offset, int size) {}

  @Override
  public void finish(int totalPosted) {
    cpu.publishInt(recordAddress, totalPosted & RecordType.COUNTER_MASK);
  }
}

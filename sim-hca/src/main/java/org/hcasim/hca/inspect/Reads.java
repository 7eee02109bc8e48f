package org.hcasim.hca.inspect;

import org.hcasim.hca.device.format.RingCost;

/** Adds up the bus reads that a family's readers and writer declare. */
public final class Reads implements RingCost {
  public long ringBytes;
  public long dependentReads;
  public long dependentBytes;
  public long pageWalks;
  public long tableEntries;

  @Override
  public void read(int bytes) {
    ringBytes += bytes;
  }

  @Override
  public void dependentRead(int bytes) {
    dependentReads++;
    dependentBytes += bytes;
  }

  @Override
  public void pageWalk(int levels) {
    pageWalks++;
    tableEntries += levels;
  }
}

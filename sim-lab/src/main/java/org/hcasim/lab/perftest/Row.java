package org.hcasim.lab.perftest;

/** The result for one message size. */
public sealed interface Row permits BandwidthRow, LatencyRow {
  int sizeBytes();

  long iterations();

  /** Whether the run was cut short at a steady rate, and the rest worked out from that. */
  boolean endedEarly();
}

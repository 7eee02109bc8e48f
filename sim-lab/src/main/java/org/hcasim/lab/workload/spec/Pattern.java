package org.hcasim.lab.workload.spec;

/** Who talks to whom. */
public enum Pattern {
  PAIRS,
  ALL_TO_ALL,
  RANDOM,
  RING_ALLREDUCE,
  TRACE
}

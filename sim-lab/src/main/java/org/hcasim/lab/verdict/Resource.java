package org.hcasim.lab.verdict;

/** What can limit a workload. */
public enum Resource {
  CPU,
  WINDOW,
  READ_LIMIT,
  ADAPTER,
  CACHE,
  BUS,
  LINK,
  CONGESTION,
  RECEIVER,
  RETRANSMIT,
  OFFERED_LOAD
}

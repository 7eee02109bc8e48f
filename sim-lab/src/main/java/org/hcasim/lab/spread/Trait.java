package org.hcasim.lab.spread;

/** A number in which published machines differ. Each is fitted to one machine's runs alone. */
public enum Trait {
  POST_COST_NS(140),
  /** How far the message rate of a typical size is from its sweep's median, as a share of that. */
  RATE_SCATTER(0),
  PCIE_LATENCY_NS(350),
  PATH_DELAY_NS(0),
  WAKEUP_NS(4000),
  PAGE_FAULT_NS(0),
  SCATTER_LATENCY_NS(20),

  /** At 100 Gb/s. It is taken to fall in proportion as the adapter's rate rises. */
  STARTUP_ROUND_TRIPS(4),
  STARTUP_KIB(128),

  /** On InfiniBand, of an adapter whose highest rate is not EDR. */
  LINK_OVERHEAD(0),
  EDR_LINK_OVERHEAD(0),

  /** Large messages' rate in host memory, as a share of what headers and the slot allow. */
  LARGE_MESSAGE_SHARE(1);

  /** Where every fit starts, and what holds if no machine shows the trait. */
  public final double start;

  Trait(double start) {
    this.start = start;
  }

  /** Machines differ several times over in these, so the middle of two is their geometric mean. */
  boolean variesByFactors() {
    return this == STARTUP_ROUND_TRIPS || this == STARTUP_KIB;
  }
}

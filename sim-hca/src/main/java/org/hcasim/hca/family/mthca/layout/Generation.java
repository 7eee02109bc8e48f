package org.hcasim.hca.family.mthca.layout;

import org.hcasim.hca.host.Bytes;

/** The two programming models of the InfiniHost. */
public enum Generation {
  /** Told of all work by MMIO, and follows links to find it. */
  TAVOR("Tavor"),
  /** "Mem-free": indexes its rings, and reads counters in host memory. */
  ARBEL("Arbel");

  private final String title;

  Generation(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** The slots of a ring that must hold this many WQEs. */
  public int ringEntries(int wanted) {
    return this == TAVOR || wanted == 0 ? wanted : (int) Bytes.powerOfTwo(wanted);
  }
}

package org.hcasim.hca.family.mthca.layout;

/** The limits that an adapter reports to its driver. */
public record Limits(
    Generation generation,
    int maxWr,
    int firmwareMaxSge,
    int maxSrqSge,
    int maxWqeBytes,
    int maxCqe) {
  /** The most completions in a CQ, whose ring is a power of two with one entry left empty. */
  public int maxCompletions() {
    return Integer.highestOneBit(maxCqe + 1) - 1;
  }

  /** The longest SGE list that fits a WQE behind the longest header, that of UD. */
  public int maxSge() {
    return Math.min(
        firmwareMaxSge,
        (maxWqeBytes - MthcaWqe.NEXT_BYTES - MthcaWqe.UD_BYTES) / MthcaWqe.UNIT_BYTES);
  }
}

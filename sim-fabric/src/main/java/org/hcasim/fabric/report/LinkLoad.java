package org.hcasim.fabric.report;

/**
 * What one direction of a cable did.
 *
 * @param link such as {@code edge0 -> node[0]}
 * @param rateGbps its data rate when healthy
 * @param utilization the share of the run that it spent sending
 */
public record LinkLoad(
    String link,
    double rateGbps,
    long packets,
    long wireBytes,
    double utilization,
    double busyNs,
    double pauseNs,
    double creditStallNs) {
  public double blockedNs() {
    return pauseNs + creditStallNs;
  }
}

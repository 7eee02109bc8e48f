package org.hcasim.fabric.report;

/**
 * Totals over the fabric. Packets count when delivered, and times are summed over links.
 *
 * @param cnpPackets DCQCN's congestion notices
 * @param pauses PFC frames that paused a sender
 */
public record FabricCounters(
    long dataPackets,
    long ackPackets,
    long cnpPackets,
    long drops,
    long pauses,
    long ecnMarks,
    double pauseNs,
    double creditStallNs) {}

package org.hcasim.fabric.report;

import java.util.List;

/**
 * A fabric's figures for a run. Each ranking lists a few entries, greatest first.
 *
 * @param hottestLinks by the time spent sending
 * @param blockedLinks by the time spent paused or without credits
 * @param deepestQueues the switches' egress queues, by their peak
 * @param timeline at most 128 intervals that cover the run
 */
public record FabricReport(
    FabricCounters counters,
    DropCounts dropsByCause,
    List<LinkLoad> hottestLinks,
    List<LinkLoad> blockedLinks,
    List<QueueLoad> deepestQueues,
    List<Sample> timeline) {}

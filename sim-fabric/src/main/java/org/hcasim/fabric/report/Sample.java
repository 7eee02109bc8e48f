package org.hcasim.fabric.report;

/**
 * One interval of a run.
 *
 * @param timeNs its end
 * @param gbps payload delivered to all hosts, duplicates included
 * @param queuedBytes the most that waited in all switches together
 * @param deepestQueueBytes the deepest of the queues that took or sent a packet
 */
public record Sample(double timeNs, double gbps, long queuedBytes, long deepestQueueBytes) {}

package org.hcasim.fabric.report;

/** A switch's queue for one link and lane; the mean is over the whole run. */
public record QueueLoad(String link, int lane, long peakBytes, double meanBytes) {}

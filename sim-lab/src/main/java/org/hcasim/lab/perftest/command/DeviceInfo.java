package org.hcasim.lab.perftest.command;

import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.driver.PerftestEntry;

/**
 * What perftest learns about the adapter before it starts.
 *
 * @param name the name of the adapter's profile
 */
public record DeviceInfo(
    String name, PerftestEntry entry, Layer layer, int activeMtuBytes, int maxRdAtomic) {}

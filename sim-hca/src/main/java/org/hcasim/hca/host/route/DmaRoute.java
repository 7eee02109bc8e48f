package org.hcasim.hca.host.route;

import java.util.List;

/**
 * The way from one adapter to one of the host's memories.
 *
 * @param crossesCpu whether it passes the switch's upstream link and the IOMMU
 * @param furtherPs how much longer its round trip is than that to local memory
 */
record DmaRoute(
    boolean crossesCpu, long furtherPs, int pageShift, List<Ceiling> reads, List<Ceiling> writes) {}

package org.hcasim.hca.host.bus;

/**
 * What a bus has carried so far. On a half-duplex bus both directions have the same busy time.
 *
 * @param tagsBusyPs the total time for which read tags were held, divided by the number of tags
 */
public record BusUse(
    long toHostBusyPs,
    long toAdapterBusyPs,
    long tagsBusyPs,
    long dmaReadBytes,
    long dmaWriteBytes) {}

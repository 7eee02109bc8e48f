package org.hcasim.hca.host;

/**
 * What a bus has carried so far. On a half-duplex bus both directions give the same time.
 *
 * @param tagsBusyPs tag time over the number of tags, so that all in use counts as busy
 */
public record BusUse(
    long toHostBusyPs,
    long toAdapterBusyPs,
    long tagsBusyPs,
    long dmaReadBytes,
    long dmaWriteBytes) {}

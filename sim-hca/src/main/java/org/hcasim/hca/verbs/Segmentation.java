package org.hcasim.hca.verbs;

/** How a TSO request is cut: each packet is the header, then up to {@code mssBytes} of payload. */
public record Segmentation(long headerAddress, int headerBytes, int mssBytes) {}

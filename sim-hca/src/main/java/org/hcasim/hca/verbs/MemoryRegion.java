package org.hcasim.hca.verbs;

/** {@code ibv_mr}. */
public record MemoryRegion(long address, long lengthBytes, int lkey, int rkey) {}

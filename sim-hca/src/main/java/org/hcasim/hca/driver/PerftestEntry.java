package org.hcasim.hca.driver;

/**
 * What perftest's table of known parts has for a family's adapters. The sizes are the most that its
 * latency tests send inline by default.
 *
 * @param postsByBuilder whether it posts through the {@code ibv_wr_*} calls
 */
public record PerftestEntry(
    int writeInlineBytes, int sendInlineBytes, int datagramInlineBytes, boolean postsByBuilder) {
  /** perftest sends nothing inline on an adapter that it does not know, even if asked to. */
  public static final PerftestEntry UNLISTED = new PerftestEntry(0, 0, 0, false);
}

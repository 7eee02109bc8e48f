package org.hcasim.fabric.link;

import org.hcasim.fabric.spec.FabricSpec.Forwarding;

/**
 * The settings that all links of a fabric have in common.
 *
 * @param mtuBytes the largest payload; a larger packet is dropped
 * @param overhead the share of the data rate that packets cannot use
 */
public record LinkConfig(
    Framing framing,
    int mtuBytes,
    double overhead,
    long switchDelayPs,
    Forwarding forwarding,
    FlowControl flowControl) {

  int largestFrameBytes() {
    return framing.largestFrameBytes(mtuBytes);
  }
}

package org.hcasim.fabric.spec;

import static org.hcasim.core.param.Unit.RATE;
import static org.hcasim.core.param.Unit.TIME;

import org.hcasim.core.param.Param;
import org.jspecify.annotations.Nullable;

/** Something that happens to both directions of a cable. */
public record LinkFault(
    @Param(key = "at", unit = TIME, min = "0ns", max = "86400s", doc = "When it happens.")
        long atPs,
    @Param(key = "link", doc = "Both ends, as in `leaf0 <-> spine1`, or one host port.")
        String link,
    @Param(
            key = "action",
            doc = "The link goes down, comes up at its full rate, or slows to `rate`.")
        Action action,
    @Param(key = "rate", unit = RATE, min = "1Mbps", doc = "The rate that a link slows to.")
        @Nullable Long nominalBitsPerSecond) {

  /** What happens to the cable. */
  public enum Action {
    DOWN,
    UP,
    SLOW
  }
}

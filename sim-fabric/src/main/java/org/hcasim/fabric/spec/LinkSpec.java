package org.hcasim.fabric.spec;

import static org.hcasim.core.param.Unit.FRACTION;
import static org.hcasim.core.param.Unit.RATE;
import static org.hcasim.core.param.Unit.TIME;

import org.hcasim.core.param.Param;
import org.jspecify.annotations.Nullable;

/** An entry of {@code fabric.links}: one cable, or one from each of several hosts. */
public record LinkSpec(
    @Param(
            key = "from",
            doc =
                "One end: hosts (`node`, `node[3]` or `node[0-7]`), each with its next free port. Any other name is a switch.")
        String from,
    @Param(key = "to", doc = "The other end, in the same form.") String to,
    @Param(
            key = "rate",
            unit = RATE,
            min = "1Mbps",
            max = "100000Gbps",
            doc = "By default the fabric's `rate`.")
        @Nullable Long nominalBitsPerSecond,
    @Param(
            key = "delay",
            unit = TIME,
            min = "0ns",
            max = "1s",
            doc = "The one-way delay. By default the fabric's `link_delay`.")
        @Nullable Long delayPs,
    @Param(
            key = "loss",
            unit = FRACTION,
            min = "0",
            max = "1",
            doc = "By default the fabric's `loss`.")
        @Nullable Double loss) {}

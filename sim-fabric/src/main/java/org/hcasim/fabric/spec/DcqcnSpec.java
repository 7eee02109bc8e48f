package org.hcasim.fabric.spec;

import static org.hcasim.core.param.Unit.FRACTION;
import static org.hcasim.core.param.Unit.RATE;
import static org.hcasim.core.param.Unit.SIZE;
import static org.hcasim.core.param.Unit.TIME;

import org.hcasim.core.param.Param;

/**
 * How senders and receivers run DCQCN. The defaults are those of NVIDIA's adapters, except that the
 * byte counter is off.
 */
public record DcqcnSpec(
    @Param(
            key = "g",
            unit = FRACTION,
            byDefault = "0.0048828125",
            min = "0",
            max = "1",
            doc =
                "The weight of the latest period in alpha. Alpha is the sender's estimate of congestion: a moving average of whether a CNP came in each `alpha_period`.")
        double gain,
    @Param(
            key = "alpha_period",
            unit = TIME,
            byDefault = "1us",
            min = "1ns",
            max = "1s",
            doc = "How often alpha is updated.")
        long alphaPeriodPs,
    @Param(
            key = "cnp_interval",
            unit = TIME,
            byDefault = "2us",
            min = "0ns",
            max = "1s",
            doc =
                "The least time between two congestion notification packets (CNPs) for one flow. A mark that comes sooner is answered when this time is up.")
        long cnpIntervalPs,
    @Param(
            key = "decrease_period",
            unit = TIME,
            byDefault = "4us",
            min = "0ns",
            max = "1s",
            doc =
                "The least time between two cuts of the rate, each by the fraction alpha/2. A CNP cuts it at once, or else when this time is up.")
        long decreasePeriodPs,
    @Param(
            key = "increase_period",
            unit = TIME,
            byDefault = "300us",
            min = "1us",
            max = "1s",
            doc =
                "After each period of this length without a cut, the rate moves half way to the target rate.")
        long increasePeriodPs,
    @Param(
            key = "byte_counter",
            unit = SIZE,
            byDefault = "0",
            min = "0",
            max = "1GiB",
            doc =
                "The rate also moves half way to the target rate each time that a flow has sent this many bytes without a cut. With 0, only time raises it.")
        long byteCounterBytes,
    @Param(
            key = "fast_recovery_steps",
            byDefault = "1",
            min = "0",
            max = "1000",
            doc =
                "How many increases after a cut leave the target rate unchanged. Those of the timer and of the byte counter are counted apart, and the higher count decides.")
        int fastRecoverySteps,
    @Param(
            key = "additive_increase",
            unit = RATE,
            byDefault = "5Mbps",
            min = "1Mbps",
            max = "1000Gbps",
            doc = "How much the target rate rises in the first increase after those steps.")
        long additiveBitsPerSecond,
    @Param(
            key = "hyper_increase",
            unit = RATE,
            byDefault = "50Mbps",
            min = "1Mbps",
            max = "1000Gbps",
            doc =
                "How much the target rate rises in each later increase. With a `byte_counter`, `additive_increase` applies until both it and the timer have got that far.")
        long hyperBitsPerSecond,
    @Param(
            key = "min_rate",
            unit = RATE,
            byDefault = "1Mbps",
            min = "1Mbps",
            max = "1000Gbps",
            doc = "The rate is never cut below this.")
        long leastBitsPerSecond,
    @Param(
            key = "clamp_target",
            byDefault = "false",
            doc =
                "Whether every cut sets the target rate to the rate before the cut. Otherwise only the first cut after an increase does.")
        boolean clampTarget) {}

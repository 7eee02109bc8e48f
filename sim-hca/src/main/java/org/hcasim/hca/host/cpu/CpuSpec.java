package org.hcasim.hca.host.cpu;

import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;

/** The CPU time that the driver's calls take. */
public record CpuSpec(
    @Param(
            key = "post_cost",
            unit = Unit.TIME,
            byDefault = "140ns",
            min = "0ns",
            max = "1s",
            doc = "CPU time to post one send request and ring its doorbell.")
        long postCostPs,
    @Param(
            key = "doorbell_share",
            unit = Unit.FRACTION,
            byDefault = "0.7",
            min = "0",
            max = "1",
            doc =
                "The share of post_cost spent on barriers and the doorbell, which a list of"
                    + " requests pays only once. A CQ or receive doorbell takes the same time.")
        double doorbellShare,
    @Param(
            key = "copy_cost",
            unit = Unit.TIME,
            byDefault = "6ns",
            min = "0ns",
            max = "1ms",
            doc =
                "CPU time to copy 64 bytes: inline data into a WQE, a WQE to a BlueFlame"
                    + " register or push buffer, or received data out of a CQE.")
        long copyCostPs,
    @Param(
            key = "recv_post_cost",
            unit = Unit.TIME,
            byDefault = "20ns",
            min = "0ns",
            max = "1s",
            doc = "CPU time to write one receive request.")
        long receivePostCostPs,
    @Param(
            key = "poll_cost",
            unit = Unit.TIME,
            byDefault = "15ns",
            min = "1ns",
            max = "1s",
            doc =
                "CPU time of one poll call. Each completion that it returns takes the same time"
                    + " again.")
        long pollCostPs,
    @Param(
            key = "wakeup",
            unit = Unit.TIME,
            byDefault = "4us",
            min = "0ns",
            max = "1s",
            doc = "Time from the arrival of an interrupt until the sleeping thread runs.")
        long wakeupPs,
    @Param(
            key = "page_fault",
            unit = Unit.TIME,
            byDefault = "3us",
            min = "0ns",
            max = "1ms",
            doc =
                "CPU time of a page's first use. Only `perftest` pays it, for its arrays of"
                    + " timestamps.")
        long pageFaultPs,
    @Param(
            key = "lock_handoff",
            unit = Unit.TIME,
            byDefault = "250ns",
            min = "0ns",
            max = "1ms",
            doc =
                "CPU time to take the lock of a queue or doorbell register if another thread"
                    + " held it last.")
        long lockHandoffPs) {}

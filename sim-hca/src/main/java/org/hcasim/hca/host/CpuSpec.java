package org.hcasim.hca.host;

import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;

/** What the driver's calls cost a thread. */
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
                "The share of post_cost that is barriers and the doorbell, paid once a list. A CQ or receive doorbell costs the same.")
        double doorbellShare,
    @Param(
            key = "copy_cost",
            unit = Unit.TIME,
            byDefault = "6ns",
            min = "0ns",
            max = "1ms",
            doc =
                "CPU time to copy 64 bytes: inline data into the ring, a WQE to BlueFlame or a push buffer, or data out of a CQE.")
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
            doc = "CPU time of one poll call, and again for each completion that it returns.")
        long pollCostPs,
    @Param(
            key = "wakeup",
            unit = Unit.TIME,
            byDefault = "4us",
            min = "0ns",
            max = "1s",
            doc = "From an interrupt's arrival until the sleeping thread runs.")
        long wakeupPs,
    @Param(
            key = "lock_handoff",
            unit = Unit.TIME,
            byDefault = "250ns",
            min = "0ns",
            max = "1ms",
            doc =
                "CPU time to take a queue's or doorbell register's lock that another thread held last.")
        long lockHandoffPs) {}

package org.hcasim.lab.result.workload;

import static org.hcasim.core.stat.Stat.Better.HIGHER;
import static org.hcasim.core.stat.Stat.Better.LOWER;
import static org.hcasim.core.stat.StatUnit.MPPS;
import static org.hcasim.core.stat.StatUnit.NS;

import java.util.List;
import org.hcasim.core.stat.Stat;

/** The operations of one name. */
public record OperationResult(
    @Stat(label = "Operations", doc = "How many succeeded after the warm-up.") long messages,
    @Stat(
            unit = MPPS,
            better = HIGHER,
            label = "Operation rate",
            doc =
                "Their rate, over the workload's `duration_ns`; for a Java workload, until its last operation if that is later.")
        double mpps,
    @Stat(
            unit = NS,
            better = LOWER,
            label = "Latency",
            doc = "From when an operation was due to the end of its last step.")
        WorkloadResult.Latency latencyNs,
    @Stat(
            unit = NS,
            better = LOWER,
            label = "Steps",
            doc =
                "The mean time of each step, in the order written, with its waits for a thread. Steps that run side by side have an entry each. Empty if none succeeded.")
        List<Double> stepsNs) {}

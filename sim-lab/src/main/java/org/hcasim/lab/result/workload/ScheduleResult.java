package org.hcasim.lab.result.workload;

import static org.hcasim.core.stat.Stat.Better.LOWER;
import static org.hcasim.core.stat.StatUnit.NS;

import java.util.List;
import org.hcasim.core.stat.Stat;

/** How a GOAL schedule ran. */
public record ScheduleResult(
    @Stat(doc = "Its ranks.") int ranks,
    @Stat(doc = "Its sends, receives and calcs.") long operations,
    @Stat(better = LOWER, doc = "How many of those had not ended when the run did.")
        long unfinished,
    @Stat(
            unit = NS,
            better = LOWER,
            label = "Schedule time",
            doc =
                "When the last rank ended, counted from the workload's `start`; `null` if a rank did not end.")
        double finishNs,
    @Stat(unit = NS, better = LOWER, label = "Rank time", doc = "The same for each rank.")
        List<Double> rankFinishNs) {}

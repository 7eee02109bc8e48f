package org.hcasim.lab.result.workload;

import org.hcasim.core.stat.Stat;
import org.hcasim.core.stat.StatUnit;
import org.jspecify.annotations.Nullable;

/** One real program on one host. */
public record ProgramResult(
    @Stat(doc = "The host that it ran on.") String host,
    @Stat(doc = "Its command line, with the variables filled in.") String command,
    @Stat(
            doc =
                "128 plus the number of a signal that killed it. Absent if it was still running at the end, as a daemon is.")
        @Nullable Integer exitStatus,
    @Stat(unit = StatUnit.NS, doc = "When it exited.") @Nullable Double endNs,
    @Stat(doc = "The file beside the result that holds its standard output.") String stdout,
    @Stat(doc = "The same for its standard error.") String stderr) {}

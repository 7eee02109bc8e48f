package org.hcasim.lab.result.workload;

import static org.hcasim.core.stat.Stat.Better.HIGHER;
import static org.hcasim.core.stat.Stat.Better.LOWER;
import static org.hcasim.core.stat.StatUnit.GBPS;
import static org.hcasim.core.stat.StatUnit.NS;

import java.util.List;
import java.util.Map;
import org.hcasim.core.stat.Stat;

/** How a collective ran. Times are means over the nodes, and leave the warm-up out. */
public record CollectiveResult(
    @Stat(doc = "The GPUs that take part.") int ranks,
    @Stat(doc = "`ring` or `tree`; `direct` for sends and receives.") String algorithm,
    @Stat(doc = "`ll`, `ll128` or `simple`.") String protocol,
    @Stat(doc = "The channels in use; for sends and receives, to each peer.") int channels,
    @Stat(unit = NS, better = LOWER, label = "Collective time", doc = "The time of one operation.")
        double timeNs,
    @Stat(unit = GBPS, better = HIGHER, doc = "Algorithm bandwidth: the size divided by that time.")
        double algbwGbps,
    @Stat(
            unit = GBPS,
            better = HIGHER,
            doc =
                "Bus bandwidth, as nccl-tests defines it. nccl-tests prints GB/s, an eighth of this.")
        double busbwGbps,
    @Stat(
            unit = NS,
            better = LOWER,
            label = "Iteration time",
            doc = "The time of each operation that all nodes completed.")
        List<Double> iterationsNs,
    @Stat(
            keys = "host",
            unit = NS,
            better = LOWER,
            label = "Host time",
            doc = "For each host, the mean time that its slowest rank took for an operation.")
        Map<String, Double> hostTimesNs) {}

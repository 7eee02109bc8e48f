package org.hcasim.lab.workload;

import java.util.Map;
import java.util.Optional;
import org.HdrHistogram.Histogram;
import org.hcasim.lab.result.workload.WorkloadResult;
import org.hcasim.lab.verdict.Verdict;

/**
 * One workload's part of a result, and what {@code result.json} does not hold of it.
 *
 * @param printed what its programs printed, by the name of the file for it
 */
public record WorkloadReport(
    WorkloadResult result,
    Histogram latencyNs,
    Optional<Verdict> verdict,
    Map<String, String> printed) {}

package org.hcasim.lab.workload;

import java.util.List;
import java.util.Map;
import org.hcasim.core.Finding;
import org.hcasim.lab.result.Outcome;

/**
 * How a run's workloads ended.
 *
 * @param findings those of the workloads, the adapters and the fabric
 */
public record RunReport(
    Outcome outcome, List<Finding> findings, Map<String, WorkloadReport> workloads) {}

package org.hcasim.lab.workload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.HdrHistogram.Histogram;

/**
 * One workload's part of a result.
 *
 * @param json all of {@code workloads.NAME}
 */
public record WorkloadReport(ObjectNode json, Histogram latencyNs) {}

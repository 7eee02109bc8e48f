package org.hcasim.lab.workload.trace.file;

import org.hcasim.hca.node.Host;
import org.hcasim.lab.workload.spec.message.Op;

/** One message of a trace, whose time counts from the workload's start. */
public record TraceRow(long timePs, Host from, Host to, Op op, long bytes) {}

package org.hcasim.lab.workload.plan;

import org.hcasim.hca.node.Host;

/** A sender and a receiver. */
public record Pair(Host from, Host to) {}

/** Runs a scenario's workloads on a cluster, and says how they ended. */
@Internal
@NullMarked
package org.hcasim.lab.workload;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

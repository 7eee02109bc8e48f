/** Measures messages and flows, for the built-in workloads and for programs alike. */
@Internal
@NullMarked
package org.hcasim.lab.workload.meter;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

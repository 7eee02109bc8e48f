/** Runs a GOAL schedule. */
@Internal
@NullMarked
package org.hcasim.lab.workload.goal;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

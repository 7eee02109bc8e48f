/** Runs the messages of a trace file. */
@Internal
@NullMarked
package org.hcasim.lab.workload.trace;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

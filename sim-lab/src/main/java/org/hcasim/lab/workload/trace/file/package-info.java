/** Reads a CSV trace of messages, a row at a time. */
@Internal
@NullMarked
package org.hcasim.lab.workload.trace.file;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

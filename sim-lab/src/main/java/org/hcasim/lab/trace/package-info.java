/** Timelines of a run in the Chrome trace format, which Perfetto opens. */
@Internal
@NullMarked
package org.hcasim.lab.trace;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

/** Probes of a host's threads, and of the way from its bus to memory. */
@Internal
@NullMarked
package org.hcasim.lab.verdict.probe.host;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

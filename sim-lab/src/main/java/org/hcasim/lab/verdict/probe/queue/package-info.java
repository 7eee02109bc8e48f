/** Probes of what a send queue waits for, and of what its program gives it. */
@Internal
@NullMarked
package org.hcasim.lab.verdict.probe.queue;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

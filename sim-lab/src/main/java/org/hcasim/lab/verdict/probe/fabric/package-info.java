/** Probes of links, flow control, routing and loss. */
@Internal
@NullMarked
package org.hcasim.lab.verdict.probe.fabric;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

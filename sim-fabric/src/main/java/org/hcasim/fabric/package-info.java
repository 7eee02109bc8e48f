/** Packets, links, switches, topologies, routing, flow control and faults. Knows no queue pair. */
@Internal
@NullMarked
package org.hcasim.fabric;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

/** Packets, and what an adapter sees of the fabric. Knows no queue pair. */
@Internal
@NullMarked
package org.hcasim.fabric;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

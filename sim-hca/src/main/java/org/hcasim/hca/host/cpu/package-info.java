/** A host's CPU: its threads, their locks, and the time that a driver's calls take. */
@Internal
@NullMarked
package org.hcasim.hca.host.cpu;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

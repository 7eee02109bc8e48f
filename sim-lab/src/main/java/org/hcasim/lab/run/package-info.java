/** Builds a checked scenario's hosts and fabric, runs them, and gathers the result. */
@Internal
@NullMarked
package org.hcasim.lab.run;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

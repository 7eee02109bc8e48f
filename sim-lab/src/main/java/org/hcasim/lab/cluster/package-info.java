/** The built hosts and fabric of one run, and how a scenario names some of them. */
@Internal
@NullMarked
package org.hcasim.lab.cluster;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

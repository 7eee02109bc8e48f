/**
 * What sweeps, tunings, comparisons and checks share: varied keys, rows of results, and workers.
 */
@Internal
@NullMarked
package org.hcasim.lab.study;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

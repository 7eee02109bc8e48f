/** Finds the cheapest setting that meets some requirements, in far fewer runs than the grid has. */
@Internal
@NullMarked
package org.hcasim.lab.study.tune;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

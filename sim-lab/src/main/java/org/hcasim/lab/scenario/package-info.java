/** Reads a scenario, applies overrides, checks it and fills in every default. */
@Internal
@NullMarked
package org.hcasim.lab.scenario;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

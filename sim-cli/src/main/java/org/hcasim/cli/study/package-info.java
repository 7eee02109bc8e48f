/** The commands that make many runs of a scenario. */
@Internal
@NullMarked
package org.hcasim.cli.study;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

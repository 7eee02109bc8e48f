/** The commands whose hosts and link are given by options, and not by a scenario. */
@Internal
@NullMarked
package org.hcasim.cli.setup;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

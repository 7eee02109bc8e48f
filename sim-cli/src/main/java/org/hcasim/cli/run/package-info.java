/** {@code run}, with its traces and captures. */
@Internal
@NullMarked
package org.hcasim.cli.run;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

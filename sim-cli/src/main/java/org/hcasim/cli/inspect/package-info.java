/** The commands that describe queues, logs and machines, and run no scenario. */
@Internal
@NullMarked
package org.hcasim.cli.inspect;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

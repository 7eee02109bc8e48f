/** The command line: arguments in, text out. */
@Internal
@NullMarked
package org.hcasim.cli;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

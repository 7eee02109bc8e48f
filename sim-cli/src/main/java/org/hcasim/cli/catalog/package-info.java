/** The commands that print what ships with hcasim. */
@Internal
@NullMarked
package org.hcasim.cli.catalog;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

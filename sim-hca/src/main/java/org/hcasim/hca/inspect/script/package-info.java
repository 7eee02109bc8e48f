/** Reads the scripts of {@code inspect}, runs them on a bench, and writes their results. */
@Internal
@NullMarked
package org.hcasim.hca.inspect.script;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

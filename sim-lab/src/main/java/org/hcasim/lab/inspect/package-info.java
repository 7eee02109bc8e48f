/** {@code inspect}: its scripts, and their results as text. */
@Internal
@NullMarked
package org.hcasim.lab.inspect;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

/** The list of adapter families. Each has a package below this one. */
@Internal
@NullMarked
package org.hcasim.hca.family;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

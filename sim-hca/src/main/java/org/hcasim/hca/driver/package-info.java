/** What the drivers of all families share, and what a family must offer. */
@Internal
@NullMarked
package org.hcasim.hca.driver;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

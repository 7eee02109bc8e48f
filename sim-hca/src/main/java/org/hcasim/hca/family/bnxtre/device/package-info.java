/** How a NetXtreme adapter reads doorbells and paged rings, and writes completions. */
@Internal
@NullMarked
package org.hcasim.hca.family.bnxtre.device;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

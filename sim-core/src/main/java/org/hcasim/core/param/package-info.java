/**
 * Parameters, declared once on record components: reading, checking and describing come from there.
 */
@Internal
@NullMarked
package org.hcasim.core.param;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

/**
 * Runs a family's real driver and readers on a bench, with no clock and no fabric, and describes
 * descriptors field by field.
 */
@Internal
@NullMarked
package org.hcasim.hca.inspect;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

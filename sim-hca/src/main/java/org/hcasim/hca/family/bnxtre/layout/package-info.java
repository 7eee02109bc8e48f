/**
 * The formats and sizes on which the bnxt_re drivers and the adapter agree. Every field is
 * little-endian.
 */
@Internal
@NullMarked
package org.hcasim.hca.family.bnxtre.layout;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

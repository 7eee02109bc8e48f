/** Broadcom NetXtreme RoCE adapters and their bnxt_re drivers. */
@Internal
@NullMarked
package org.hcasim.hca.family.bnxtre;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

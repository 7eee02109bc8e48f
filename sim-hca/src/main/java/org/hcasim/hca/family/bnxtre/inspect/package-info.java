/** Shows bnxt_re's queues on a bench, and names the fields of its descriptors. */
@Internal
@NullMarked
package org.hcasim.hca.family.bnxtre.inspect;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

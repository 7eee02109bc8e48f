/** A host: sparse memory, CPU threads, and the bus to an adapter. */
@Internal
@NullMarked
package org.hcasim.hca.host;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

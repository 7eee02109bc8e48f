/** A host's sparse memory, and its jitter. Its CPU and its buses are in the packages below. */
@Internal
@NullMarked
package org.hcasim.hca.host;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

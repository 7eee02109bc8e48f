/** Puts a host together: memory, CPU, and adapters with their drivers. */
@Internal
@NullMarked
package org.hcasim.hca.node;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

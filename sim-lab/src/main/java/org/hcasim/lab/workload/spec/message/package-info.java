/** The keys that can be drawn anew for each message: its operation, its size and its work. */
@Internal
@NullMarked
package org.hcasim.lab.workload.spec.message;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

/** The keys of {@code workloads.NAME}. */
@Internal
@NullMarked
package org.hcasim.lab.workload.spec;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

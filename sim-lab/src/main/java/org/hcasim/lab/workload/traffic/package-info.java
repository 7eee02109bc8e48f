/** The built-in workloads: programs against verbs that make one post or one poll a step. */
@Internal
@NullMarked
package org.hcasim.lab.workload.traffic;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

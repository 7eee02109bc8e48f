/** The records of one workload's part of a result. */
@Internal
@NullMarked
package org.hcasim.lab.result.workload;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

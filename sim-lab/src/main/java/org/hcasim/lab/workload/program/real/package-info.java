/** A workload of real programs: their commands, their ends, and the numbers that they print. */
@Internal
@NullMarked
package org.hcasim.lab.workload.program.real;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

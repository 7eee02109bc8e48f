/** Reads schedules in GOAL, the format of LogGOPSim and ATLAHS. */
@Internal
@NullMarked
package org.hcasim.lab.workload.goal.file;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

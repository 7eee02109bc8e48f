/** Works out what a workload's keys come to on a cluster, before any queue is made. */
@Internal
@NullMarked
package org.hcasim.lab.workload.plan;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

/** Runs and meters a workload that a user has written in Java against verbs. */
@Internal
@NullMarked
package org.hcasim.lab.workload.program;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

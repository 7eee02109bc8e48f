/**
 * Runs the probes on a workload, has their evidence ranked, and says when the advice is in doubt.
 */
@Internal
@NullMarked
package org.hcasim.lab.verdict.judge;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

/**
 * What bounds each kind of workload, and the keys or words with which it follows a probe's advice.
 */
@Internal
@NullMarked
package org.hcasim.lab.verdict.limits;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

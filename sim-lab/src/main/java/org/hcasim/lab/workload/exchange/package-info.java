/**
 * Messages that depend on each other: threads that react to completions, on connections over which
 * both ends post. Protocols and schedules run on it.
 */
@Internal
@NullMarked
package org.hcasim.lab.workload.exchange;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

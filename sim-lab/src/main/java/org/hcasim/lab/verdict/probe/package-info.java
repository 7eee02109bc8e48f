/**
 * What a probe is given: the flow to judge, and the totals since the warm-up. The probes, one for
 * each resource, are in the packages below.
 */
@Internal
@NullMarked
package org.hcasim.lab.verdict.probe;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

/** Says what limits a workload, from busy times and waits alone. */
@Internal
@NullMarked
package org.hcasim.lab.verdict;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

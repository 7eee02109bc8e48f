/**
 * perftest's eight programs, from their flags to their table, as ordinary tasks on two simulated
 * hosts.
 */
@Internal
@NullMarked
package org.hcasim.lab.perftest;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

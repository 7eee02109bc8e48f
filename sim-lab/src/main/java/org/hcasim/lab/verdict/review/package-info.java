/**
 * The rules that compare a workload's keys with its run: unused and rounded keys, and why it
 * stalled.
 */
@Internal
@NullMarked
package org.hcasim.lab.verdict.review;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

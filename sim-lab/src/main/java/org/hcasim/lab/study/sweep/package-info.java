/** Runs every combination of some keys, here or under Slurm, into a folder that can be resumed. */
@Internal
@NullMarked
package org.hcasim.lab.study.sweep;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

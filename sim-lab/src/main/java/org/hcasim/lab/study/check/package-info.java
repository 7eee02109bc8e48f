/** Regression checks: scenarios against their expectations, and their results against baselines. */
@Internal
@NullMarked
package org.hcasim.lab.study.check;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

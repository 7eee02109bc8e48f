/** Measured runs of perftest, and what the model predicts for them. */
@Internal
@NullMarked
package org.hcasim.lab.calibration;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

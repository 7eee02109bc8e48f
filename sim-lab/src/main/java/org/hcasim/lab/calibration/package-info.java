/**
 * Measured runs: reading them, fitting a machine or a profile to them, and the error that is left.
 */
@Internal
@NullMarked
package org.hcasim.lab.calibration;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

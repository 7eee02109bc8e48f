/** {@code calibrate}: fits one machine to its measured runs, and reports the fit. */
@Internal
@NullMarked
package org.hcasim.lab.calibration.fit;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

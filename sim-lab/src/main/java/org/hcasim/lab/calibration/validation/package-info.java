/** {@code validate}: the errors of the model on measured runs. */
@Internal
@NullMarked
package org.hcasim.lab.calibration.validation;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

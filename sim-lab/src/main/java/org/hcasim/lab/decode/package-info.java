/** {@code decode}: finds dumps and failed completions in a log, and explains them. */
@Internal
@NullMarked
package org.hcasim.lab.decode;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

/** Sets two results side by side: the inputs that differ, and what that did. */
@Internal
@NullMarked
package org.hcasim.lab.study.compare;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

/** What a fabric reports of a run, as plain records. */
@Internal
@NullMarked
package org.hcasim.fabric.report;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

/** What a run or a study found, in words for a terminal and as a page. */
@Internal
@NullMarked
package org.hcasim.lab.report;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

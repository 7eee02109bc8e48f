/** Builds a self-contained HTML page from charts and tables; all text given to it stays text. */
@Internal
@NullMarked
package org.hcasim.lab.report.page;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

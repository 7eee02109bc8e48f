/** What a run gives: its JSON, its histograms, expectations on it, and its summary and files. */
@Internal
@NullMarked
package org.hcasim.lab.result;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;

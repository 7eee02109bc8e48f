/**
 * The inspect and decode commands: what a driver grants and writes, and what a pasted descriptor
 * means.
 */
@Internal
@NullMarked
package org.hcasim.lab.inspect;

import org.hcasim.core.Internal;
import org.jspecify.annotations.NullMarked;
